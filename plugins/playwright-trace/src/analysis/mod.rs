//! What can be concluded from a trace.

pub mod blocker;
pub mod comparison;
pub mod correlation;
pub mod diagnosis;
pub mod near_match;
pub mod performance;
pub mod requests;
pub mod run;
pub mod search;
pub mod signature;
