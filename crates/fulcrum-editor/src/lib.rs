//! The editor and the player window.
