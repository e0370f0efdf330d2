//! Values derived from shared data, kept for as long as that data lives.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tangentry_io::batch::map_within_memory;

/// For each source, by its address, the values made from it under different keys. The weak pointer keeps that
/// address from being used again.
pub(crate) struct Cache<Source, Key, Value>(HashMap<usize, Entry<Source, Key, Value>>);

struct Entry<Source, Key, Value> {
    source: Weak<Source>,
    variants: Vec<(Key, Option<Value>)>,
}

impl<Source, Key, Value> Default for Cache<Source, Key, Value> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Source: Send + Sync, Key: PartialEq + Copy + Sync, Value: Clone + Send> Cache<Source, Key, Value> {
    /// Drops the values of a source that fail a test.
    pub fn retain(&mut self, source: &Arc<Source>, keep: impl Fn(&Value) -> bool) {
        if let Some(entry) = self.0.get_mut(&(Arc::as_ptr(source) as usize)) {
            entry.variants.retain(|(_, value)| value.as_ref().is_some_and(&keep));
        }
    }

    /// The value for each request. Those not yet known are made once each, in parallel.
    pub fn fetch(
        &mut self,
        requests: &[(&Arc<Source>, Key)],
        make: impl Fn(&Arc<Source>, Key) -> Value + Sync,
    ) -> Vec<Value> {
        self.0.retain(|_, entry| entry.source.strong_count() > 0);
        let mut missing = Vec::new();
        let mut locations = Vec::with_capacity(requests.len());
        for &(source, key) in requests {
            let address = Arc::as_ptr(source) as usize;
            let entry = self.0.entry(address).or_insert_with(|| Entry {
                source: Arc::downgrade(source),
                variants: vec![],
            });
            let variant = match entry.variants.iter().position(|(known, _)| *known == key) {
                Some(variant) => variant,
                None => {
                    missing.push((source, key, address, entry.variants.len()));
                    entry.variants.push((key, None));
                    entry.variants.len() - 1
                }
            };
            locations.push((address, variant));
        }
        let made = map_within_memory(&missing, |&(source, key, ..)| make(source, key));
        for ((.., address, variant), value) in missing.into_iter().zip(made) {
            self.0.get_mut(&address).expect("it was entered above").variants[variant].1 = Some(value);
        }
        locations
            .into_iter()
            .map(|(address, variant)| self.0[&address].variants[variant].1.clone().expect("it was made"))
            .collect()
    }
}
