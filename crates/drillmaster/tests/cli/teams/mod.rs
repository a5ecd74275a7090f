//! `--team`, `--subject` and `--route`.

mod replaying;
