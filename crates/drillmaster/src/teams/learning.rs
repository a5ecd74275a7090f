//! What learning a team found, as the files of a result folder.

use std::fmt;

use drillmaster_behavior::Source;
use drillmaster_learn::Watcher;
use drillmaster_learn::team::{
    TeamFinalist, TeamProblem, in_order_of_command, inducers, learn_team,
};
use drillmaster_report::{Page, Tone, number};
use drillmaster_world::Team;
use serde::Serialize;

use super::{TeamScores, report, routed};
use crate::hla::{ExternalSummary, confirm_team};
use crate::learning::{Experiment, Method};
use crate::score::named;
use crate::{Behavior, Error, Report, Result, ResultFolder, vocabulary};

/// What learning a team found.
#[derive(Debug)]
pub struct TeamResult {
    best: Behavior,
    front: Vec<Behavior>,
    summary: TeamSummary,
}

/// How learning a team came out. It serializes as the `summary.json` of its result folder.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TeamSummary {
    /// The size of the best behavior.
    pub nodes: usize,
    /// How many times a candidate was replayed on the recordings.
    pub evaluations: usize,
    /// What an outside simulator had to do with it, if anything.
    #[serde(flatten)]
    pub external: Option<ExternalSummary>,
    /// The name of the inducer whose candidate was chosen.
    pub method: &'static str,
    /// The members, in order of command.
    pub team: Vec<String>,
    /// Whether the route was given, rather than inferred from the tracks.
    pub route_given: bool,
    /// What was found in the recordings.
    pub findings: Vec<String>,
    /// The seed of every random choice.
    pub seed: u64,
    /// Whether it was stopped before every inducer had had its turn.
    pub stopped: bool,
    candidates: Vec<CandidateSummary>,
    /// The best behavior, the baseline and those to compare, on each recording.
    #[serde(flatten)]
    pub scores: TeamScores,
}

#[derive(Clone, Debug, Serialize)]
struct CandidateSummary {
    method: &'static str,
    nodes: usize,
    /// Meters.
    error: f64,
    chosen: bool,
}

impl Experiment {
    /// Learns one behavior for all members of its [`teams`](Self::teams).
    pub fn learn_team(self, watcher: &dyn Watcher) -> Result<TeamResult> {
        self.refuse_what_is_for_pairs()?;
        let (teams, are_given): (Vec<Team>, Vec<bool>) =
            self.teams.iter().map(|team| routed(&in_order_of_command(team), &self.stage)).unzip();
        let route_given = are_given.into_iter().all(|is_given| is_given);
        let (body, seed) = (self.body.clone(), self.seed);
        let problem = TeamProblem { teams, has_given_routes: route_given, body, seed };
        let learned = learn_team(&problem, &inducers(), &self.stage.team_simulator(), watcher)?;
        watcher.stage("writing the result");
        let written = |name: &str, finalist: &TeamFinalist| {
            let text = Source::parse("", &*finalist.proposal.text).formatted();
            Behavior::checked(name, &text, &vocabulary()).map_err(Error::failure)
        };
        let chosen = &learned.candidates[learned.best];
        let best = written("best.drill", chosen)?;
        let in_front =
            |it: &TeamFinalist| written(&format!("front/nodes-{:02}.drill", it.tried.nodes), it);
        let front = learned.front().into_iter().map(in_front).collect::<Result<_>>()?;
        let mut behaviors = named(&[std::slice::from_ref(&best), &self.compare].concat());
        let baseline = &learned.candidates[0];
        let shown = behaviors.len();
        behaviors.push((baseline.inducer.to_owned(), written("baseline", baseline)?));
        let held_out: Vec<Team> = self.held_out_teams.iter().map(in_order_of_command).collect();
        let mut scores = TeamScores::new(behaviors, &problem.teams, &held_out, &self.stage)?;
        scores.written = shown;
        let candidate = |(index, it): (usize, &TeamFinalist)| CandidateSummary {
            method: it.inducer,
            nodes: it.tried.nodes,
            error: it.tried.error,
            chosen: index == learned.best,
        };
        let summary = TeamSummary {
            nodes: chosen.tried.nodes,
            evaluations: learned.evaluations,
            external: self
                .hla
                .has_address()
                .then(|| confirm_team(&self, &problem.teams, &best))
                .transpose()?,
            method: chosen.inducer,
            team: problem.teams[0].tracks().map(|track| track.name.clone()).collect(),
            route_given,
            findings: chosen.proposal.findings.clone(),
            seed,
            stopped: watcher.should_stop(),
            candidates: learned.candidates.iter().enumerate().map(candidate).collect(),
            scores,
        };
        Ok(TeamResult { best, front, summary })
    }

    fn refuse_what_is_for_pairs(&self) -> Result<()> {
        let settings = [
            ("another `method`", !matches!(self.method, Method::Induce(_))),
            ("`start`", self.start.is_some()),
            ("`individuals`", self.individuals),
            ("`leaves`", self.leaves.is_some()),
            ("`objectives`", !self.objectives.is_empty()),
        ];
        match settings.iter().find(|it| it.1) {
            Some((name, _)) => Err(Error::input(format!(
                "{name} is for pairs; leave it out to learn a team or a lone subject"
            ))),
            None => Ok(()),
        }
    }
}

impl TeamResult {
    /// The behavior that was chosen, complete with its body.
    pub fn best(&self) -> &Behavior {
        &self.best
    }

    pub(crate) fn report(self) -> Report {
        let report = Report::new(&self.summary, |folder| self.add_to(folder));
        report.with_behaviors(&self.best, &self.front).with_tracks(self.summary.scores.tracks())
    }

    /// How it came out.
    pub fn summary(&self) -> &TeamSummary {
        &self.summary
    }

    /// Adds `best.drill`, `front/`, `summary.json`, `tracks.csv`, `events.jsonl`, `report.html` and
    /// its pictures.
    pub fn add_to(&self, folder: &mut ResultFolder) {
        folder.add_behaviors([&self.best].into_iter().chain(&self.front));
        folder.supersede("front", "nodes-");
        self.summary.scores.add_with(&self.summary, &self.page().finish(), folder);
    }

    fn page(&self) -> Page {
        let TeamSummary { nodes, evaluations, findings, scores, candidates, .. } = &self.summary;
        let first = &scores.replays[0];
        let mut page = Page::new("A learned behavior").subtitle(first.team.name());
        if candidates[0].chosen {
            page.notice(Tone::Warning, "Nothing fitted better than going at a constant speed.");
        }
        page.figures(&[
            ("Nodes", nodes.to_string()),
            ("Position error", format!("{} m", number(first.position_error))),
            ("Evaluations", evaluations.to_string()),
        ]);
        self.summary.external.iter().for_each(|it| _ = page.paragraph(it.to_string()));
        page.heading("What the recordings show").list(findings);
        if !self.summary.route_given {
            page.paragraph("No route was given, so it was inferred from the tracks.");
        }
        report::write_behaviors(&mut page, &scores.behaviors[..scores.written]);
        report::write_errors(&mut page, scores);
        report::write_tracks(&mut page, scores);
        let row =
            |it: &CandidateSummary| [it.method.to_owned(), it.nodes.to_string(), number(it.error)];
        page.heading("The candidates")
            .paragraph("Each was replayed on the recordings. The error is that of position, plus twice that of the formation, plus up to 5 m for wrong stances.")
            .table_with_emphasis(
                ["Way of reading the recordings", "Nodes", "Error (m)"],
                candidates.iter().map(row),
                candidates.iter().position(|it| it.chosen),
            );
        page
    }
}

impl fmt::Display for TeamSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} nodes, after {} evaluations", self.nodes, self.evaluations)?;
        self.external.iter().try_for_each(|external| writeln!(out, "{external}"))?;
        write!(out, "{}", self.scores)
    }
}
