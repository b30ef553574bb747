//! An automated judge and test harness for programming contests.

mod sandbox;
