//! DIS and HLA over loopback. One test binary, so that it is linked once.

mod dis;
mod fom;
mod rti;
#[cfg(target_os = "linux")]
mod supervision;
