//! What machines do, one module for each feature.

mod components;

mod diagrams;

mod saves;

mod tables;
