//! The C interface to the runtime. `include/drillmaster.h` is generated from these files, so their
//! documentation speaks to C programmers.

#![expect(unsafe_code, reason = "C hands over raw pointers")]
#![expect(unreachable_pub, reason = "the linker exports these, not the module tree")]

mod behaviors;
mod boundary;
mod callbacks;
mod debugger;
mod entities;
mod handles;
mod runtimes;
mod vocabularies;

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_header_is_current() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
        let builder =
            cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
        let mut generated = Vec::new();
        builder.generate().unwrap().write(&mut generated);
        let header = folder.join("include/drillmaster.h");
        if std::env::var_os("DRILLMASTER_UPDATE").is_some() {
            std::fs::write(&header, &generated).unwrap();
        }
        let committed = std::fs::read_to_string(header).unwrap().replace("\r\n", "\n");
        let advice = "run `DRILLMASTER_UPDATE=1 cargo test -p drillmaster-c` to write it again";
        assert!(
            committed.as_bytes() == generated,
            "include/drillmaster.h is out of date; {advice}"
        );
    }
}
