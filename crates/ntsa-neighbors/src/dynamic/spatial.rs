//! An `rstar` tree at a run-time dimension, walked with our norms.
//!
//! `rstar` fixes the dimension at compile time. Short points are padded by repeating their coordinates
//! (zeros would make every box's volume zero, and its splits blind). Long points are indexed by their first
//! coordinates, whose distance is a lower bound on the whole.

use rstar::{ParentNode, RTree, RTreeNode, primitives::GeomWithData};

use crate::{Norm, norm};

/// Keeps the volumes that `rstar` computes finite. Clamping only lowers distances, so bounds stay valid.
const CLAMP: f64 = 1e20;

type Entry<const D: usize> = GeomWithData<[f64; D], u64>;

pub(super) enum Spatial {
    Two(RTree<Entry<2>>),
    Four(RTree<Entry<4>>),
    Six(RTree<Entry<6>>),
}

macro_rules! with_tree {
    ($spatial:expr, $tree:ident => $body:expr) => {
        match $spatial {
            Spatial::Two($tree) => $body,
            Spatial::Four($tree) => $body,
            Spatial::Six($tree) => $body,
        }
    };
}

impl Spatial {
    pub fn new(dim: usize) -> Self {
        match dim {
            0..=2 => Self::Two(RTree::new()),
            3..=4 => Self::Four(RTree::new()),
            _ => Self::Six(RTree::new()),
        }
    }

    pub fn insert(&mut self, point: &[f64], id: u64) {
        with_tree!(self, tree => tree.insert(Entry::new(fitted(point), id)));
    }

    pub fn remove(&mut self, point: &[f64], id: u64) {
        with_tree!(self, tree => _ = tree.remove(&Entry::new(fitted(point), id)));
    }

    /// Offers `visit` every id that may lie within the reduced distance that it last returned.
    pub fn walk<N: Norm>(&self, point: &[f64], visit: &mut impl FnMut(u64) -> f64) {
        with_tree!(self, tree => walk::<N, _>(tree.root(), point, visit));
    }
}

fn fitted<const D: usize>(point: &[f64]) -> [f64; D] {
    std::array::from_fn(|coordinate| point[coordinate % point.len()].clamp(-CLAMP, CLAMP))
}

fn walk<N: Norm, const D: usize>(
    root: &ParentNode<Entry<D>>,
    point: &[f64],
    visit: &mut impl FnMut(u64) -> f64,
) {
    let query: [f64; D] = fitted(point);
    let distance = |other: &[f64; D]| norm::reduced::<N>(other, &query[..point.len().min(D)]);
    let mut radius = f64::INFINITY;
    let mut stack = vec![(0.0, root)];
    while let Some((bound, parent)) = stack.pop() {
        if bound > radius {
            continue;
        }
        let base = stack.len();
        for child in parent.children() {
            match child {
                RTreeNode::Leaf(entry) if distance(entry.geom()) <= radius => radius = visit(entry.data),
                RTreeNode::Leaf(_) => {}
                RTreeNode::Parent(node) => stack.push((distance(&node.envelope().min_point(&query)), node)),
            }
        }
        stack[base..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    }
}
