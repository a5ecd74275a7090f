//! One step of damped least squares.

/// The change of the parameters that would least-square `residuals`, given their slope along each
/// parameter. More `damping` gives a shorter step. A parameter with no effect stays.
pub(crate) fn gauss_newton_step(slopes: &[Vec<f64>], residuals: &[f64], damping: f64) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let count = slopes.len();
    let mut rows: Vec<Vec<f64>> = (slopes.iter())
        .map(|slope| {
            slopes.iter().map(|other| dot(slope, other)).chain([-dot(slope, residuals)]).collect()
        })
        .collect();
    for (index, row) in rows.iter_mut().enumerate() {
        row[index] = row[index] * (1.0 + damping) + 1e-12;
    }
    // The matrix is positive definite, so elimination needs no pivoting.
    for pivot in 0..count {
        let source = rows[pivot].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = row[pivot] / source[pivot];
            row.iter_mut().zip(&source).for_each(|(cell, source)| *cell -= factor * source);
        }
    }
    let change = |(index, row): (usize, &Vec<f64>)| {
        Some(row[count] / row[index]).filter(|change| change.is_finite())
    };
    rows.iter().enumerate().map(|row| change(row).unwrap_or(0.0)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_step_solves_a_linear_problem() {
        // 2 + 3x at x = 0, 1, 2, starting from zero; the third parameter does nothing.
        let slopes = [vec![1.0; 3], vec![0.0, 1.0, 2.0], vec![0.0; 3]];
        let step = super::gauss_newton_step(&slopes, &[-2.0, -5.0, -8.0], 0.0);
        assert!(
            step.iter()
                .zip([2.0, 3.0, 0.0])
                .all(|(found, true_value)| (found - true_value).abs() < 1e-9)
        );
    }
}
