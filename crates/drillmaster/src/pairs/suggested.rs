//! The subjects of recordings in which neither the user nor a marking names any.

use super::{Selection, Source, entities, example};
use crate::suggestions::suggest_between;
use crate::{Error, Result, Suggestion, SuggestionKind};

/// Suggestions in a message, beyond which the rest are only counted.
const MOST_LISTED: usize = 12;

/// What the tracks of a source suggest, by their indices.
#[derive(Clone, Debug, Default)]
pub(super) enum Suggested {
    #[default]
    Nothing,
    Pairs(Vec<(usize, usize)>),
    Team(Vec<usize>),
}

impl Source {
    pub(crate) fn has_suggested_team(&self) -> bool {
        matches!(self.suggested, Suggested::Team(_))
    }

    fn take_up(&mut self, suggestion: &Suggestion) {
        tracing::info!(
            "nothing was named, so this is taken from {}: {}",
            self.name,
            suggestion.title()
        );
        let index = |name: &str| self.recording.tracks.iter().position(|it| it.name == name);
        self.suggested = match suggestion.kind {
            SuggestionKind::Team => {
                Suggested::Team(suggestion.order.iter().filter_map(|it| index(it)).collect())
            }
            SuggestionKind::Follow => Suggested::Pairs(
                suggestion.sure_pairs().filter_map(|it| index(it.0).zip(index(it.1))).collect(),
            ),
        };
    }
}

impl Selection {
    /// If nothing is named or marked, takes the one thing that each source suggests. Where there
    /// are several, or none at all, the error lists the choices.
    pub(crate) fn with_suggestions(&self, sources: Vec<Source>) -> Result<Vec<Source>> {
        if !(self.pairs.is_empty() && self.team.is_empty()) {
            return Ok(sources);
        }
        let mut sources = self.merge_incomplete(sources)?;
        if sources.iter().any(|it| !it.marked_pairs().is_empty() || it.distances.is_some()) {
            return Ok(sources);
        }
        if sources.iter().all(|it| it.recording.tracks.len() == 1) {
            tracing::info!("nothing was named, so the only entity is taken as a lone subject");
            sources.iter_mut().for_each(|it| it.suggested = Suggested::Team(vec![0]));
            return Ok(sources);
        }
        let of = |source: &Source| {
            let (from, to) = self.window(source)?;
            Ok(suggest_between(&source.recording, &source.paths, &self.reading, from, to))
        };
        let found: Vec<Vec<Suggestion>> = sources.iter().map(of).collect::<Result<_>>()?;
        let all: Vec<&Suggestion> = found.iter().flatten().collect();
        if all.is_empty() {
            return Err(Error::input(format!(
                "nobody clearly follows another or moves in a team; name the entity to imitate and \
                 the one that it reacts to, as in --pair {}, or give --team or --subject\n{}",
                example(&sources),
                entities(&sources)
            )));
        }
        if found.iter().any(|it| it.len() > 1) || all.iter().any(|it| it.kind != all[0].kind) {
            let choice = |it: &&Suggestion| format!("\n  {}\n    {}", it.title(), it.command);
            let mut choices: String = all.iter().take(MOST_LISTED).map(choice).collect();
            if all.len() > MOST_LISTED {
                choices += &format!("\n  and {} more", all.len() - MOST_LISTED);
            }
            return Err(Error::input(format!(
                "there are {} things to learn here; choose one (`inspect` gives the evidence){choices}",
                all.len()
            )));
        }
        for (source, found) in sources.iter_mut().zip(&found) {
            found.iter().for_each(|suggestion| source.take_up(suggestion));
        }
        Ok(sources)
    }
}
