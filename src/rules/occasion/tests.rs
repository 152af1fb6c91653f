//! Tests of the judge, on sentences written for them.
