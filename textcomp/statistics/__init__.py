"""Statistics on texts: distances under a metric, scaling, trees, classification and tests."""

from textcomp.statistics.classification import Classification, Method
from textcomp.statistics.clustering import Clustering, Partition
from textcomp.statistics.covariates import (
    Association,
    Covariate,
    associations,
    category_codes,
    covariate,
    known_categories,
    known_covariates,
    works_of,
)
from textcomp.statistics.duplicates import originals
from textcomp.statistics.keyness import keywords
from textcomp.statistics.mantel import (
    Correlation,
    Triangle,
    correlate_triangles,
    triangle_of,
    triangles,
)
from textcomp.statistics.mesh import mesh_sample
from textcomp.statistics.metrics import (
    ALL_FEATURES,
    CHOOSING_METRIC,
    SIX_METRICS,
    Metrics,
    Narrowing,
    OneMetric,
    check_matrix,
    check_seed,
    nearest_elsewhere,
    need_texts,
    pair_distances,
    space_of,
)
from textcomp.statistics.permanova import permanova_of_texts
from textcomp.statistics.permutation import PermutationTest
from textcomp.statistics.scaling import (
    Affinity,
    Axes,
    axes_of_landmarks,
    axes_of_matrix,
    axes_of_space,
)
from textcomp.statistics.significance import SIGNIFICANT, sampled
from textcomp.statistics.supervision import Supervision
from textcomp.statistics.support import consensus, newick
from textcomp.statistics.trees import Linkage, adjusted_rand
from textcomp.statistics.trends import Break, breaks, slopes
from textcomp.store.attributes import WholeTexts, attribute, whole_texts
from textcomp.store.excerpts import excerpt, is_raw, openings

__all__ = [
    "ALL_FEATURES",
    "CHOOSING_METRIC",
    "SIGNIFICANT",
    "SIX_METRICS",
    "Affinity",
    "Association",
    "Axes",
    "Break",
    "Classification",
    "Clustering",
    "Correlation",
    "Covariate",
    "Linkage",
    "Method",
    "Metrics",
    "Narrowing",
    "OneMetric",
    "Partition",
    "PermutationTest",
    "Supervision",
    "Triangle",
    "WholeTexts",
    "adjusted_rand",
    "associations",
    "attribute",
    "axes_of_landmarks",
    "axes_of_matrix",
    "axes_of_space",
    "breaks",
    "category_codes",
    "check_matrix",
    "check_seed",
    "consensus",
    "correlate_triangles",
    "covariate",
    "excerpt",
    "is_raw",
    "keywords",
    "known_categories",
    "known_covariates",
    "mesh_sample",
    "nearest_elsewhere",
    "need_texts",
    "newick",
    "openings",
    "originals",
    "pair_distances",
    "permanova_of_texts",
    "sampled",
    "slopes",
    "space_of",
    "triangle_of",
    "triangles",
    "whole_texts",
    "works_of",
]
