//! Nelder and Mead's search, which needs no slopes and tolerates small jumps.

/// The best point found near `start`. `steps` sets the first move along each axis. The search ends
/// when it has converged or when `cost` returns none.
pub(crate) fn minimize(
    start: &[f64],
    steps: &[f64],
    mut cost: impl FnMut(&[f64]) -> Option<f64>,
) -> Vec<f64> {
    let mut corners: Vec<(f64, Vec<f64>)> = Vec::new();
    search(start, steps, &mut corners, &mut |point| Some((cost(&point)?, point)));
    super::least(corners, |corner| corner.0).map_or_else(|| start.to_vec(), |corner| corner.1)
}

type Corner = (f64, Vec<f64>);

fn search(
    start: &[f64],
    steps: &[f64],
    corners: &mut Vec<Corner>,
    measure: &mut impl FnMut(Vec<f64>) -> Option<Corner>,
) -> Option<()> {
    let axes = start.len();
    corners.push(measure(start.to_vec())?);
    for axis in 0..axes {
        let mut point = start.to_vec();
        point[axis] += steps[axis];
        corners.push(measure(point)?);
    }
    let along = |from: &[f64], to: &[f64], share: f64| -> Vec<f64> {
        from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect()
    };
    loop {
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (best, worst) = (corners[0].0, corners[axes].0);
        if worst - best <= 1e-4 * best.abs() {
            return Some(());
        }
        let center: Vec<f64> = (0..axes)
            .map(|axis| {
                corners[..axes].iter().map(|corner| corner.1[axis]).sum::<f64>() / axes as f64
            })
            .collect();
        let away = corners[axes].1.clone();
        let reflected = measure(along(&center, &away, -1.0))?;
        if reflected.0 < corners[axes - 1].0 {
            let is_best = reflected.0 < best;
            corners[axes] = reflected;
            if is_best {
                let expanded = measure(along(&center, &away, -2.0))?;
                if expanded.0 < corners[axes].0 {
                    corners[axes] = expanded;
                }
            }
            continue;
        }
        let contracted =
            measure(along(&center, &away, if reflected.0 < worst { -0.5 } else { 0.5 }))?;
        if contracted.0 < worst.min(reflected.0) {
            corners[axes] = contracted;
            continue;
        }
        for index in 1..=axes {
            corners[index] = measure(along(&corners[0].1, &corners[index].1, 0.5))?;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_follows_rosenbrocks_valley_to_the_end() {
        let mut left = 400;
        let found = super::minimize(&[-1.2, 1.0], &[0.3, 0.3], |point| {
            left -= 1;
            let (bend, reach) = (point[1] - point[0] * point[0], 1.0 - point[0]);
            (left > 0).then_some(100.0 * bend * bend + reach * reach)
        });
        assert!((found[0] - 1.0).abs() < 1e-3 && (found[1] - 1.0).abs() < 1e-3, "{found:?}");
    }
}
