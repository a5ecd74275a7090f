//! From recordings on disk to teams and their routes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use drillmaster_formats::read_route;
use drillmaster_world::{Coordinates, Polyline, Team};

use super::{Selection, Source, Suggested, entities};
use crate::{Error, Result};

impl Selection {
    /// Reads recordings and finds the [`team`](Self::team) in each that has all of its members.
    /// Files that hold it only together are merged.
    pub fn read_teams(&self, paths: &[PathBuf]) -> Result<Vec<Team>> {
        Ok(self.pick_teams(self.sources(paths, &[])?)?.0)
    }

    /// The teams to learn from, and those that are held out.
    pub(crate) fn pick_teams(&self, sources: Vec<Source>) -> Result<(Vec<Team>, Vec<Team>)> {
        let sources = self.merge_incomplete(sources)?;
        let (mut teams, mut held_out) = (Vec::new(), Vec::new());
        if sources.iter().all(|source| self.members_in(source).is_none()) {
            let is_missing =
                |name: &&String| sources.iter().all(|it| it.recording.find(name.trim()).is_none());
            let cause = match self.team.iter().find(is_missing) {
                Some(name) => format!("there is no entity `{name}`"),
                None => "no one recording has all of the team".to_owned(),
            };
            return Err(Error::input(format!("{cause}\n{}", entities(&sources))));
        }
        for source in &sources {
            let Some(members) = self.members_in(source) else {
                if source.is_held_out {
                    let entities = entities([source]);
                    return Err(Error::input(format!("no team is there to hold out\n{entities}")));
                }
                tracing::warn!("{} does not have all of the team; it is left out", source.name);
                continue;
            };
            if let Some(twice) = (1..members.len()).find(|&at| members[..at].contains(&members[at]))
            {
                let name = &self.team[twice];
                return Err(Error::input(format!("the team names `{name}` twice; name each once")));
            }
            let (from, to) = self.window(source)?;
            source.require_no_pause(&members, (from, to))?;
            source.require_earthly_ways(&members, (from, to))?;
            let team = Team::new(&source.name, source.recording.clone(), members);
            let team = Team { from, to, route: self.route_in(source)?, seed: self.seed, ..team };

            if team.start() > to {
                return Err(Error::input(format!(
                    "{} starts at {} s, after `to`; that is a time on the recording's clock",
                    team.name(),
                    team.start()
                )));
            }
            if source.is_held_out { &mut held_out } else { &mut teams }.push(team);
        }
        Ok((teams, held_out))
    }

    /// A lone subject is found in a file of one track whatever that is called, since a GPX file
    /// names its walker after itself.
    pub(super) fn members_in(&self, source: &Source) -> Option<Vec<usize>> {
        if let Suggested::Team(members) = &source.suggested {
            return Some(members.clone());
        }
        let find = |name: &String| {
            let track = source.recording.find(name).or_else(|| source.recording.find(name.trim()));
            track.map(|track| source.index_of(track))
        };
        let is_alone = self.team.len() == 1 && source.recording.tracks.len() == 1;
        let named: Option<Vec<usize>> = self.team.iter().map(find).collect();
        let named = named.or_else(|| (is_alone && source.is_held_out).then(|| vec![0]));
        named.filter(|members| !members.is_empty())
    }

    /// The route of a recording, in its meters.
    pub(super) fn route_in(&self, source: &Source) -> Result<Option<Arc<Polyline>>> {
        let path = self.route.as_ref().or(source.route.as_ref());
        path.map(|path| self.read_route(path, source).map(Arc::new)).transpose()
    }

    fn read_route(&self, path: &Path, source: &Source) -> Result<Polyline> {
        let (route, file) = (read_route(path)?, path.display());
        let frame = source.recording.frame.or_else(|| self.stage.scenario()?.0.frame());
        let (route, altitude) = match (route.frame(), frame) {
            (Some(_), Some(frame)) => {
                let far = |cause| Error::input(format!("{file}: {cause}, as {} is", source.name));
                (route.localized(&frame).map_err(far)?, frame.origin().alt)
            }
            (Some(own), None) => {
                tracing::warn!(
                    "{file} has latitudes and longitudes, and {} does not; the route is taken to start at x = 0, y = 0",
                    source.name
                );
                let far = |cause| Error::input(format!("{file}: {cause}"));
                (route.localized(&own).map_err(far)?, 0.0)
            }
            (None, _) => {
                if source.recording.coordinates == Coordinates::Geographic {
                    tracing::warn!(
                        "{file} has x and y, and {} does not; they are taken as meters from that recording's origin",
                        source.name
                    );
                }
                (route, 0.0)
            }
        };
        let heights: Vec<f64> = route.heights.iter().map(|height| height - altitude).collect();
        Ok(Polyline::new(route.points, &heights))
    }
}
