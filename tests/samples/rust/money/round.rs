pub fn round(cents: super::Cents) -> crate::Cents { cents } // @edge uses money/money.rs::Cents
