//! Named nodes with arrows between them. Their places are settled here, so that every drawing agrees.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::figure::{Colour, Content, Figure, Point};

/// More nodes than this need the width of a page, and their neighbours are too close for a direct arrow.
const MOST_UNCROWDED: usize = 10;
/// Every arrow bends to its right, which parts the two of a two-way link.
const BEND: f64 = 0.14;
/// On a crowded circle, the share of the way to the centre by which an arrow's control point is drawn in.
const CLOCKWISE_PULL: f64 = 0.3;
const ANTICLOCKWISE_PULL: f64 = 0.2;

/// Nodes on the unit circle, and arrows between them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Graph {
    /// Clockwise.
    pub nodes: Vec<Node>,
    /// From back to front.
    pub arrows: Vec<Arrow>,
    /// What each colour means.
    pub key: Vec<(Colour, String)>,
}

/// One node of a [`Graph`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Node {
    /// What it is called.
    pub name: String,
    /// Where it lies, with y upwards.
    pub place: Point,
}

/// One arrow of a [`Graph`]: a quadratic Bézier curve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arrow {
    /// The positions of the node that it leaves, and of the one that it points at.
    pub ends: [usize; 2],
    /// How far its control point lies to the right of the midpoint, as a share of the distance between its ends.
    pub bend: f64,
    /// Its width, from 0 for the thinnest to 1 for the widest.
    pub weight: f64,
    /// Its part.
    pub colour: Colour,
    /// What is written on it; empty for nothing.
    pub label: String,
}

impl Graph {
    /// Evenly spaced nodes, with no arrows yet. The first is at the top, or on the left of a pair.
    pub fn on_circle(names: Vec<String>) -> Self {
        let (step, start) = (TAU / names.len() as f64, if names.len() == 2 { -TAU / 4.0 } else { 0.0 });
        let node = |(nth, name)| Node { name, place: (start + step * nth as f64).sin_cos() };
        Self { nodes: names.into_iter().enumerate().map(node).collect(), arrows: Vec::new(), key: Vec::new() }
    }

    /// Adds an arrow, if its ends are two different nodes.
    #[must_use]
    pub fn with_arrow(mut self, ends: [usize; 2], weight: f64, colour: Colour, label: String) -> Self {
        if let [Some(from), Some(to)] = ends.map(|end| self.nodes.get(end))
            && from.place != to.place
        {
            let bend = self.bend(from.place, to.place);
            self.arrows.push(Arrow { ends, bend, weight, colour, label });
        }
        self
    }

    /// Adds the meaning of a colour.
    #[must_use]
    pub fn with_key(mut self, colour: Colour, meaning: &str) -> Self {
        self.key.push((colour, meaning.into()));
        self
    }

    /// The graph under a title.
    pub fn figure(self, title: &str, reading: &str) -> Figure {
        let is_wide = self.is_crowded();
        Figure { title: title.into(), reading: reading.into(), is_wide, content: Content::Graph(self) }
    }

    /// Whether it has so many nodes that it needs the width of a page.
    pub fn is_crowded(&self) -> bool {
        self.nodes.len() > MOST_UNCROWDED
    }

    fn bend(&self, from: Point, to: Point) -> f64 {
        if !self.is_crowded() {
            return BEND;
        }
        // From the midpoint to the centre, in lengths of the chord; positive if the centre is to the right.
        let squared_length = (to.0 - from.0).powi(2) + (to.1 - from.1).powi(2);
        let to_centre = (from.1 * to.0 - from.0 * to.1) / squared_length;
        BEND + to_centre * if to_centre > 0.0 { CLOCKWISE_PULL } else { ANTICLOCKWISE_PULL }
    }
}
