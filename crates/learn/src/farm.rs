//! The seam through which evaluations leave this process. Jobs and answers keep every bit of every
//! number, so a search takes the same steps wherever they are worked out.

use drillmaster_behavior::ast::Composite;
use drillmaster_world::{Body, Setting, WorldError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{LearnError, Result};
use crate::{Candidate, Leaf, Study, Tree};

/// Carries evaluations to workers elsewhere. It need not understand them.
pub trait Farm: Send + Sync {
    /// How many evaluations it can have under way at once.
    fn width(&self) -> usize;

    /// Has any worker evaluate a job, and waits for the answer. It is called from many threads. A
    /// job may safely be done twice, so one whose worker is lost should go to another.
    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>, LearnError>;
}

/// Turns a job into its answer.
pub type Evaluate<'a> = dyn Fn(&[u8]) -> Result<Vec<u8>> + 'a;

/// Sends a question to a farm, whose workers [`answer`] it.
pub fn ask<T: DeserializeOwned>(farm: &dyn Farm, question: &impl Serialize) -> Result<T> {
    decode(&farm.evaluate(&encode(question))?)
}

/// The other end of [`ask`].
pub fn answer<Q: DeserializeOwned, T: Serialize>(
    job: &[u8],
    work: impl FnOnce(Q) -> Result<T>,
) -> Result<Vec<u8>> {
    Ok(encode(&work(decode(job)?)?))
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("jobs and answers are plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| garbled())
}

fn garbled() -> LearnError {
    let cause = "an evaluation cannot be read; use one version of Drillmaster on every machine";
    WorldError(cause.to_owned()).into()
}

/// A candidate to score, on one subject or on all.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    tree: Part,
    body: Vec<f64>,
    subject: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum Part {
    Composite(String, Vec<Part>),
    Branch(usize, Vec<f64>, Vec<Part>),
    Leaf(usize, Vec<f64>),
}

impl Job {
    pub(crate) fn of(candidate: &Candidate, subject: Option<String>) -> Self {
        let body = Setting::ALL.map(|setting| candidate.body.get(setting)).to_vec();
        Self { tree: Part::of(&candidate.tree), body, subject }
    }

    pub(crate) fn open(self, study: &Study<'_>) -> Result<(Candidate, Option<String>)> {
        // The cadence is counted in ticks, which are the study's.
        let mut body: Body = study.body();
        Setting::ALL
            .into_iter()
            .zip(self.body)
            .for_each(|(setting, value)| body.set(setting, value));
        let tree = self.tree.open().filter(|tree| tree.leaves().all(|it| study.leaves().has(it)));
        Ok((Candidate { tree: tree.ok_or_else(garbled)?, body }, self.subject))
    }
}

impl Part {
    fn of(tree: &Tree) -> Self {
        let children = tree.children().iter().map(Self::of).collect();
        match tree {
            Tree::Composite(kind, _) => Self::Composite(kind.keyword().to_owned(), children),
            Tree::Branch(head, _) => Self::Branch(head.template, head.values.clone(), children),
            Tree::Leaf(leaf) => Self::Leaf(leaf.template, leaf.values.clone()),
        }
    }

    fn open(self) -> Option<Tree> {
        let all = |parts: Vec<Self>| parts.into_iter().map(Self::open).collect::<Option<_>>();
        Some(match self {
            Self::Composite(kind, parts) => Tree::Composite(Composite::named(&kind)?, all(parts)?),
            Self::Branch(template, values, parts) => {
                Tree::Branch(Leaf { template, values }, all(parts)?)
            }
            Self::Leaf(template, values) => Tree::Leaf(Leaf { template, values }),
        })
    }
}
