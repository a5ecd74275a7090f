//! Track CSV as people save it.

use crate::sandbox::Sandbox;

const CLEAN: &str = "time,entity,x,y\n0,A,1.5,2\n0,B,1234.5,-4\n0.5,A,2.5,3\n";

/// The header and rows that `convert` makes of a file.
#[track_caller]
fn converted(contents: impl AsRef<[u8]>, options: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", contents);
    sandbox.run(&format!("convert in.csv out.csv {options}"));
    sandbox.read("out.csv").split_inclusive('\n').filter(|line| !line.starts_with('#')).collect()
}

#[test]
fn other_layouts_read_like_the_clean_file() {
    for text in [
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "  "),
        CLEAN.replace(',', ", "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n\n,,,\n"),
        CLEAN.replace("1234.5", "\"1,234.5\""),
        format!("\u{feff}{CLEAN}"),
        format!("Time and place of each entity,,\nExported, today\n\n{CLEAN}# end\n"),
        format!("# {CLEAN}"),
        format!("{CLEAN}{CLEAN}"),
        format!("{CLEAN}1,A,null,\n1,B,NaN,NA\n"),
        CLEAN.replace("time,entity,x,y", "TIME,Entity,X,Y"),
        CLEAN.replace("time,entity,x,y", "Timestamp [s],id,x (m),pos_y_m"),
        "y,x,entity,time\n3,2.5,A,0.5\n-4,1234.5,B,0\n2,1.5,A,0".to_owned(),
        ",time,entity,x,y\n0,0,A,1.5,2\n1,0,B,1234.5,-4\n2,0.5,A,2.5,3\n".to_owned(),
        "t (ms),id,x_cm,y_cm\n0,A,150,200\n0,B,123450,-400\n500,A,250,300\n".to_owned(),
        "time,entity,x,y\nms,,cm,cm\n0,A,150,200\n0,B,123450,-400\n500,A,250,300\n".to_owned(),
    ] {
        assert_eq!(converted(&text, ""), CLEAN, "{text}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(converted(utf16, ""), CLEAN);
    assert_eq!(converted(b"time,entity,x,y\n0,J\xf8rn,1,2\n", ""), "time,entity,x,y\n0,Jørn,1,2\n");
}

#[test]
fn dates_count_from_the_earliest() {
    for (header, early, late, options) in [
        ("time", "2024-05-31T23:59:59.75Z", "2024-06-01T02:00:00.25+02:00", ""),
        ("time (UTC)", "2024-05-31 23:59:59.75", "2024-06-01 00:00:00.25", ""),
        ("date,time", "2024-05-31,23:59:59.75", "2024-06-01,0:00:00.25", ""),
        ("time", "5/31/2024 11:59:59.75 PM", "6/1/2024 12:00:00.25 AM", "--date-order mdy"),
        ("time", "31.05.2024 23:59:59.75", "01.06.2024 00:00:00.25", "--date-order dmy"),
    ] {
        let text =
            format!("{header},entity,x,y\n{late},A,2.5,3\n{early},A,1.5,2\n{early},B,1234.5,-4\n");
        assert_eq!(converted(&text, options), CLEAN, "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_the_option_that_settles_it() {
    for (text, cause, option, row) in [
        ("time\tentity\tx\ty\n0\tA\t1,234\t2\n", "line 2", "--decimal comma", "0,A,1.234,2"),
        ("time,id,name,x,y\n0,7,A,1,2\n", "`id`, `name`", "--column entity=name", "0,A,1,2,7"),
        ("Zeit,entity,x,y\n3,A,1,2\n", "no time column", "--column time=Zeit", "3,A,1,2"),
        ("time,entity,x,y\n0,A,1,2\n\n0,A,5,6\n", "line 4", "--repeated last", "0,A,5,6"),
        ("frame,entity,x,y\n50,A,1,2\n", "no frame rate", "--frame-rate 25", "2,A,1,2"),
        ("0,A,1,2\n1,A,3,4\n", "line 1", "--header time,entity,x,y", "0,A,1,2"),
        ("time,entity,x (ft),y\n0,A,0,10\n", "`y` has none", "--column-unit y=ft", "0,A,0,3.048"),
        (
            "time,entity,x,y\n1700000000500,A,1,2\n",
            "years",
            "--column-unit time=ms",
            "1700000000.5,A,1,2",
        ),
        ("time,entity,x,y\n01/02/2024 10:00,A,1,2\n", "line 2", "--date-order dmy", "0,A,1,2"),
        ("# id frame x y\n7 50 100 200\n", "centimeters", "--column-unit position=cm", "2,7,1,2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("in.csv", text);
        let rate = if text.starts_with('#') { "--frame-rate 25" } else { "" };
        let flag = option.split(' ').next().unwrap();
        sandbox.refuses(&format!("inspect in.csv {rate}"), &["in.csv", cause, flag]);
        assert_eq!(
            converted(text, &format!("{option} {rate}")).lines().nth(1),
            Some(row),
            "{text}"
        );
    }
}

#[test]
fn what_is_left_out_or_doubtful_gets_a_warning_and_a_clean_file_none() {
    let sandbox = Sandbox::new();
    let warnings = |text: &str| {
        sandbox.write("in.csv", text);
        String::from_utf8(sandbox.exits_with(0, "inspect in.csv").stderr).unwrap()
    };
    assert_eq!(warnings(CLEAN), "");
    for (text, warning) in [
        ("time,entity,x,y\n0,A,1,2\n1,A,,\n", "line 3 has no time or no position"),
        ("time,entity,x,y,z\n0,A,1,2\n", "line 2 has fewer cells"),
        ("time;entity;x;y\n0,5;A;1.234;2\n", "`1.234` was read as 1234"),
        ("time,Soldat,x,y\n0,A,1,2\n1,B,3,4\n", "--column entity=HEADER"),
        ("time,entity,x,y\n0,7,1,2\n1,7.0,3,4\n", "`7` and `7.0`"),
        ("time,entity,X,Y\n0,A,10.7501,59.9101\n9,A,10.7503,59.9102\n", "--column lon="),
        ("time,entity,x,y,damage\n0,A,1,2,50\n", "damage=%"),
    ] {
        assert!(warnings(text).contains(warning), "{text}");
    }
}

#[test]
fn a_faulty_table_is_refused_and_the_old_output_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("out.csv", "old");
    for (text, causes) in [
        ("", &["empty"][..]),
        ("time,entity,x,y\n", &["no sample"]),
        ("time,entity,x,y\r\n0,A,1,2\r\n1,A,abc,2\r\n", &["line 3", "`abc`", "`x`"]),
        ("time,entity,x,y\n0,A,inf,2\n", &["line 2", "`inf`"]),
        ("time,entity,x,y\n0,A,1,5,2,5\n", &["line 2", "6 cells"]),
        ("time,entity,x,y\n0,A,1,2\n1,A,1", &["line 3", "ends before"]),
        ("time,entity,x,y\n0,,1,2\n", &["line 2", "no entity"]),
        ("time;entity;x;y\n0;A;1,5;2.5\n", &["line 2", "decimal mark"]),
        ("time,x,y,entity\n0,1,2,\"A\n1,3,4,A\n", &["line 2", "quote"]),
        ("time,entity,x,y,stance\n0,A,1,2,flying\n", &["line 2", "`flying`", "prone"]),
        ("time,entity,x (px),y (px)\n0,A,1,2\n", &["`px`", "--column-unit"]),
        ("time,entity,lat,lon\n0,A,120,50\n", &["line 2", "no place on earth"]),
        ("time,entity,lat,lon\n0,A,60,10\n1,A,0,0\n", &["line 3", "bad fix"]),
        ("time,entity,x,y\n23:59:59,A,1,2\n00:00:00,A,1,2\n", &["midnight"]),
        ("# drillmaster tracks: 2\ntime,entity,x,y\n0,A,1,2\n", &["version `2`"]),
    ] {
        sandbox.write("in.csv", text);
        sandbox.refuses("convert in.csv out.csv", causes);
    }
    sandbox.write("in.csv", CLEAN);
    sandbox.refuses("convert in.csv out.csv --column-unit x=s", &["`s`", "ft"]);
    sandbox.refuses("convert in.csv out.csv --column x=East", &["`East`", "`entity`"]);
    sandbox.refuses("convert absent.csv out.csv", &["absent.csv"]);
    assert_eq!(sandbox.read("out.csv"), "old");
}

#[test]
fn all_columns_and_a_side_that_changes_are_kept() {
    let text = "time,entity,x,y,z,heading,speed,stance,side,type,aim,damage,ammo,code,note\n\
                0,A,1,2,3,90,1.5,prone,blue,soldier,45,0.25,30,007,\"a, b\"\n\
                0,B,1,2,,,,,,tank,,,,,\n\
                1,A,1,2,,90,0,kneeling,red,soldier,,1,,8,null\n";
    assert_eq!(converted(text, ""), text);
}

#[test]
fn latitudes_and_longitudes_keep_their_digits() {
    let text = "time,entity,lat,lon,alt\n0,A,59.9123456,179.9987654,101.3\n1,A,60.5,-179.25,\n";
    assert_eq!(converted(text.replace("lat,lon,alt", "Latitude,Longitude,ele"), ""), text);
}

#[test]
fn meters_win_when_a_file_has_both_kinds_and_the_place_is_kept() {
    let text = "time,entity,lat,lon,x,y\n0,A,0,0.001,0,0\n1,A,0,0.002,111.3195,0\n";
    assert_eq!(converted(text, ""), "time,entity,x,y\n0,A,0,0\n1,A,111.3195,0\n");
    assert!(converted(text, "--coordinates geographic").contains("\n1,A,0,0.00200000"));
}

#[test]
fn a_name_that_a_spreadsheet_would_run_is_guarded_and_reads_back() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "# note: a,=1+1\ntime,entity,x,y\n0,\"=SUM(1,\"\"<b>\"\")\",1,2\n");
    sandbox.run("convert in.csv out.csv");
    let written = sandbox.read("out.csv");
    assert!(written.contains("a,'=1+1") && written.contains("\"'=SUM(1,"), "{written}");
    let summary = sandbox.inspect("out.csv");
    assert_eq!(summary["entities"][0]["name"], "=SUM(1,\"<b>\")");
    assert_eq!(summary["metadata"]["note"], "a,=1+1");
}

#[test]
fn petrack_honors_its_rate_and_centimeters_and_z_is_the_body() {
    let text = "# framerate: 16 fps\n# id frame x/cm y/cm z/cm\n7 0 150 -20 181\n7 8 160 -20 181\n";
    assert_eq!(
        converted(text, ""),
        "time,entity,x,y,body_height\n0,7,1.5,-0.2,1.81\n0.5,7,1.6,-0.2,1.81\n"
    );
}

#[test]
fn openacc_names_cars_by_number_and_gives_each_the_gap_ahead() {
    let text =
        "ACC,0\r\nTime,Speed2,E2,N2,Speed3,E3,N3,IVS2\r\n1,5,20,0,,,,\r\n2,5,25,0,4,9,1,11.5\r\n";
    let expected = "time,entity,x,y,speed,gap\n1,2,20,0,5,\n2,2,25,0,5,\n2,3,9,1,4,11.5\n";
    assert_eq!(converted(text, ""), expected);
}
