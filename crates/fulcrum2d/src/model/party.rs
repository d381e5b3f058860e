//! The two sides of an event or a contact.

use crate::base::arena::{BodyId, ColliderId};

/// One of two colliders that met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Party {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// The collider's user data.
    pub user_data: u64,
    /// The body's user data.
    pub body_user_data: u64,
}

/// What names a side of an event: a [`BodyId`] or a [`ColliderId`].
pub trait Participant: sealed::Sealed + Copy {}

impl Participant for BodyId {}

impl Participant for ColliderId {}

mod sealed {
    use super::{BodyId, ColliderId, Party};

    pub trait Sealed {
        fn is(&self, party: &Party) -> bool;
    }

    impl Sealed for BodyId {
        fn is(&self, party: &Party) -> bool {
            party.body == *self
        }
    }

    impl Sealed for ColliderId {
        fn is(&self, party: &Party) -> bool {
            party.collider == *self
        }
    }
}

/// Declares a struct that begins with two colliders, their bodies, and the user data of all four.
macro_rules! meeting {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* $visibility:vis $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {
            /// The first collider.
            pub a: $crate::base::arena::ColliderId,
            /// The second collider.
            pub b: $crate::base::arena::ColliderId,
            /// The body of `a`.
            pub body_a: $crate::base::arena::BodyId,
            /// The body of `b`.
            pub body_b: $crate::base::arena::BodyId,
            /// The user data of `a`.
            pub user_data_a: u64,
            /// The user data of `b`.
            pub user_data_b: u64,
            /// The user data of `body_a`.
            pub body_user_data_a: u64,
            /// The user data of `body_b`.
            pub body_user_data_b: u64,
            $($(#[$doc])* $visibility $field: $type,)*
        }

        impl $name {
            #[inline]
            #[allow(clippy::too_many_arguments, reason = "it takes each field")]
            pub(crate) fn between([a, b]: [$crate::model::party::Party; 2], $($field: $type),*) -> Self {
                Self {
                    a: a.collider,
                    b: b.collider,
                    body_a: a.body,
                    body_b: b.body,
                    user_data_a: a.user_data,
                    user_data_b: b.user_data,
                    body_user_data_a: a.body_user_data,
                    body_user_data_b: b.body_user_data,
                    $($field),*
                }
            }

            /// Its first and its second side.
            pub fn parties(&self) -> [$crate::model::party::Party; 2] {
                use $crate::model::party::Party;
                [
                    Party { collider: self.a, body: self.body_a, user_data: self.user_data_a, body_user_data: self.body_user_data_a },
                    Party { collider: self.b, body: self.body_b, user_data: self.user_data_b, body_user_data: self.body_user_data_b },
                ]
            }

            /// What a body or a collider met, if it is one of the two.
            pub fn other(&self, own: impl $crate::model::party::Participant) -> Option<$crate::model::party::Party> {
                let [a, b] = self.parties();
                if own.is(&a) { Some(b) } else { own.is(&b).then_some(a) }
            }
        }
    };
}
pub(crate) use meeting;
