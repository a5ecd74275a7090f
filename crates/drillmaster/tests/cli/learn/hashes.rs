//! Results without a scenario, pinned to the byte. Work on the built-in world, on speed or on
//! threads must leave these alone; only a deliberate change to learning or movement may renew them.

use super::recorded;

/// FNV-1a.
fn hash(text: &str) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

#[test]
fn learn_and_replay_without_a_scenario_give_the_pinned_bytes() {
    let sandbox = recorded();
    // Whole meters leave so much error that every stage of the search has work to do.
    let coarse = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        let [x, y] = [2, 3].map(|cell| cells.get(cell)?.parse::<f64>().ok());
        Some(format!("{},{},{:.0},{:.0}\n", cells[0], cells.get(1)?, x?, y?))
    };
    let rows: String = sandbox.read("walk/tracks.csv").lines().filter_map(coarse).collect();
    sandbox.write("coarse.csv", format!("time,entity,x,y\n{rows}"));

    let hashes = ["--evaluations 200", "--method thesis --epochs 10"].map(|method| {
        sandbox.run(&format!("learn coarse.csv {method} --seed 7 --out result"));
        sandbox.run("replay result/best.drill coarse.csv --out replay.csv");
        [hash(&sandbox.read("result/best.drill")), hash(&sandbox.read("replay.csv"))].join(" ")
    });
    assert_eq!(hashes, ["4183fa566d404c84 366edc34471320ba", "5c7443bf3ea51d11 f77d1baeafc34e97"]);
}
