//! Nelder and Mead's search, which needs no slopes and tolerates small jumps.

/// The best point found near `start`. `steps` sets the first move along each axis. The search ends
/// when it has converged or when `cost` returns none. With each point, `cost` is told those that may
/// come next, likeliest first.
pub(crate) fn minimize(
    start: &[f64],
    steps: &[f64],
    mut cost: impl FnMut(&[f64], &[Vec<f64>]) -> Option<f64>,
) -> Vec<f64> {
    let mut corners: Vec<(f64, Vec<f64>)> = Vec::new();
    search(start, steps, &mut corners, &mut |point, next| {
        Some((cost(point, next)?, point.to_vec()))
    });
    super::least(corners, |corner| corner.0).map_or_else(|| start.to_vec(), |corner| corner.1)
}

type Corner = (f64, Vec<f64>);

fn search(
    start: &[f64],
    steps: &[f64],
    corners: &mut Vec<Corner>,
    measure: &mut impl FnMut(&[f64], &[Vec<f64>]) -> Option<Corner>,
) -> Option<()> {
    let axes = start.len();
    let mut points = vec![start.to_vec(); 1 + axes];
    (0..axes).for_each(|axis| points[1 + axis][axis] += steps[axis]);
    for index in 0..=axes {
        corners.push(measure(&points[index], &points[index + 1..])?);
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
        let toward_worst = |share: f64| along(&center, &corners[axes].1, share);
        let (reflection, next) = (toward_worst(-1.0), [0.5, -2.0, -0.5].map(toward_worst));
        let [inside, beyond, outside] = &next;
        let reflected = measure(&reflection, &next)?;
        if reflected.0 < corners[axes - 1].0 {
            let is_best = reflected.0 < best;
            corners[axes] = reflected;
            if is_best {
                let expanded = measure(beyond, &[])?;
                if expanded.0 < corners[axes].0 {
                    corners[axes] = expanded;
                }
            }
            continue;
        }
        let contracted = measure(if reflected.0 < worst { outside } else { inside }, &[])?;
        if contracted.0 < worst.min(reflected.0) {
            corners[axes] = contracted;
            continue;
        }
        let points: Vec<_> = corners.iter().map(|it| along(&corners[0].1, &it.1, 0.5)).collect();
        for index in 1..=axes {
            corners[index] = measure(&points[index], &points[index + 1..])?;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_follows_rosenbrocks_valley_to_the_end() {
        let mut left = 400;
        let found = super::minimize(&[-1.2, 1.0], &[0.3, 0.3], |point, _| {
            left -= 1;
            let (bend, reach) = (point[1] - point[0] * point[0], 1.0 - point[0]);
            (left > 0).then_some(100.0 * bend * bend + reach * reach)
        });
        assert!((found[0] - 1.0).abs() < 1e-3 && (found[1] - 1.0).abs() < 1e-3, "{found:?}");
    }
}
