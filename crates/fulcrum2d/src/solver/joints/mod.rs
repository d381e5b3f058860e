//! The solver's side of joints.
//!
//! The passes solve the [rows](crate::model::joint::JointRows) of eight joints at a time, with one of six wide kernels.
//! The direct solve and bounces are shown the same rows one by one. Pulleys and gears do not push their bodies equally and
//! oppositely, and are solved one at a time as linkages.

mod freedom;
mod kernels;
mod linkage;
mod loan;
mod row;
mod scalar;

pub(super) use kernels::visit;
pub(super) use linkage::{report_linkage, visit_linkage};
pub(super) use loan::{Loan, bodies_of, set_lent, strike_joint};
pub(super) use row::{CORRECTION, JointRow, Response, RowVisitor};
