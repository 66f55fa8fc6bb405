//! Counts cents.

mod round; // @edge imports money/round.rs
pub use round::round;

pub struct Cents(pub u32); // @block class ::Cents

impl Cents {
    pub fn get(&self) -> u32 { self.0 } // @block method ::Cents.get
}

#[macro_export]
macro_rules! cents { ($n:expr) => { $n } } // @block function ::cents
