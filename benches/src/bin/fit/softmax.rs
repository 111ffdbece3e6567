//! Ridge softmax regression: each class has a score, a weighted sum of terms, and a probability in proportion
//! to the exponential of its score. With two classes it is logistic regression.
//!
//! The loss is convex and there are only some hundreds of weights, so Newton's method finds the optimum itself.

use nalgebra::{DMatrix, DVector};

const MOST_ROUNDS: usize = 60;
const MOST_HALVINGS: i32 = 30;
/// The climb ends when a round gains fewer nats than this.
const LEAST_GAIN: f64 = 1e-4;
/// The share of the ridge that a constant term bears: just enough to pin what all the classes have in common.
const CONSTANT_RIDGE: f64 = 1e-3;

/// A case whose class is known.
#[derive(Debug, Clone)]
pub struct Example {
    /// Finite numbers, in the same order for every example. One should be the constant 1.
    pub terms: Vec<f64>,
    /// Counted from 0.
    pub class: usize,
}

/// A fitted model.
#[derive(Debug, Clone)]
pub struct Softmax {
    /// A row for each term, with its weight in the score of each class.
    pub weights: Vec<Vec<f64>>,
}

impl Softmax {
    /// Minimises the negative log likelihood plus `ridge / 2` times the squared weights, each taken per standard
    /// deviation of its term.
    pub fn fit(examples: &[Example], classes: usize, ridge: f64) -> Self {
        let width = examples.first().map_or(0, |example| example.terms.len());
        let terms = DMatrix::from_fn(examples.len(), width, |row, at| examples[row].terms[at]);
        assert!(terms.iter().all(|term| term.is_finite()), "every term must be finite");
        let penalties = terms.column_iter().map(|term| ridge * term.variance().max(CONSTANT_RIDGE)).collect();
        let problem = Problem { examples, terms, penalties };

        let mut weights = DMatrix::zeros(width, classes);
        let mut loss = problem.loss(&weights);
        for _ in 0..MOST_ROUNDS {
            let step = problem.newton_step(&weights);
            let mut tries = (0..MOST_HALVINGS).map(|halvings| {
                let moved = &weights - &step * 0.5_f64.powi(halvings);
                (problem.loss(&moved), moved)
            });
            let Some((lower, moved)) = tries.find(|(tried, _)| *tried < loss) else { break };
            let gain = loss - lower;
            (loss, weights) = (lower, moved);
            if gain < LEAST_GAIN {
                break;
            }
        }
        Self { weights: weights.row_iter().map(|row| row.iter().copied().collect()).collect() }
    }

    /// The probability of each class.
    pub fn probabilities(&self, terms: &[f64]) -> Vec<f64> {
        let classes = self.weights.first().map_or(0, Vec::len);
        let score = |class: usize| self.weights.iter().zip(terms).map(|(row, term)| row[class] * term).sum();
        normalise((0..classes).map(score).collect())
    }
}

fn normalise(scores: Vec<f64>) -> Vec<f64> {
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = scores.iter().map(|score| (score - highest).exp()).sum();
    scores.iter().map(|score| (score - highest).exp() / total).collect()
}

struct Problem<'a> {
    examples: &'a [Example],
    /// A row for each example.
    terms: DMatrix<f64>,
    /// The ridge on each term.
    penalties: Vec<f64>,
}

impl Problem<'_> {
    fn probabilities(&self, weights: &DMatrix<f64>) -> Vec<Vec<f64>> {
        (&self.terms * weights).row_iter().map(|row| normalise(row.iter().copied().collect())).collect()
    }

    fn loss(&self, weights: &DMatrix<f64>) -> f64 {
        let chances = self.probabilities(weights);
        let surprise: f64 = chances.iter().zip(self.examples).map(|(row, it)| -row[it.class].ln()).sum();
        let sizes = weights.row_iter().zip(&self.penalties).map(|(row, ridge)| ridge * row.norm_squared());
        surprise + 0.5 * sizes.sum::<f64>()
    }

    /// The gradient over the curvature, with the weights of one class after those of another.
    fn newton_step(&self, weights: &DMatrix<f64>) -> DMatrix<f64> {
        let (width, classes) = weights.shape();
        let (chances, across) = (self.probabilities(weights), self.terms.transpose());
        let excess = DMatrix::from_fn(self.examples.len(), classes, |row, class| {
            chances[row][class] - f64::from(self.examples[row].class == class)
        });
        let mut gradient = DVector::from_column_slice((&across * excess).as_slice());
        let mut curvature = DMatrix::zeros(width * classes, width * classes);
        for class in 0..classes {
            // The factoring reads only the lower triangle.
            for other in 0..=class {
                let mut weighted = across.clone();
                for (mut example, chance) in weighted.column_iter_mut().zip(&chances) {
                    example *= chance[class] * (f64::from(class == other) - chance[other]);
                }
                let block = weighted * &self.terms;
                curvature.view_mut((class * width, other * width), (width, width)).copy_from(&block);
            }
        }
        for (at, (weight, ridge)) in weights.iter().zip(self.penalties.iter().cycle()).enumerate() {
            gradient[at] += ridge * weight;
            curvature[(at, at)] += ridge;
        }
        let factor = curvature.cholesky().expect("a positive ridge makes the curvature positive");
        DMatrix::from_column_slice(width, classes, factor.solve(&gradient).as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_frequencies_of_the_classes() {
        let cases = [(0.0, [60, 30, 10]), (1.0, [10, 20, 70])];
        let mut examples = Vec::new();
        for (term, counts) in cases {
            for (class, count) in counts.into_iter().enumerate() {
                examples.extend(vec![Example { terms: vec![1.0, term], class }; count]);
            }
        }
        let model = Softmax::fit(&examples, 3, 1e-3);
        for (term, counts) in cases {
            for (found, count) in model.probabilities(&[1.0, term]).iter().zip(counts) {
                assert!((found - count as f64 / 100.0).abs() < 1e-3, "{found} for {count}%");
            }
        }
    }
}
