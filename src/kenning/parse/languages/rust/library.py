"""What is known of the standard library: the types that point to a value or hold some, and their methods.

`Option`, `Result` and the cells and locks count as collections. Where one method gives an element of one type and an
`Option` of another, it is listed as giving a collection, since a layer too many loses an edge and never invents one.
"""

CRATES = frozenset(("std", "core", "alloc"))
POINTERS = frozenset(
    ("Box", "Rc", "Arc", "Pin", "Cow", "Ref", "RefMut", "MutexGuard", "RwLockReadGuard", "RwLockWriteGuard")
)
COLLECTIONS = frozenset(
    (
        *("Option", "Result", "Vec", "VecDeque", "LinkedList", "BinaryHeap", "HashSet", "BTreeSet"),
        *("RefCell", "Mutex", "RwLock", "Weak", "Peekable"),
    )
)
MAPS = frozenset(("HashMap", "BTreeMap"))
ITERATORS = frozenset(("Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator"))
MARKERS = frozenset(("Send", "Sync", "Sized", "Unpin", "Copy"))
"""The traits that have no methods."""
MACROS = frozenset(
    (
        *("assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "dbg", "format", "matches", "panic"),
        *("print", "println", "eprintln", "todo", "try", "unreachable", "vec", "write", "writeln", "thread_local"),
    )
)

ELEMENT_METHODS = frozenset(
    (
        *("unwrap", "expect", "unwrap_or", "unwrap_or_else", "unwrap_or_default", "get_or_insert_with"),
        *("borrow", "borrow_mut", "or_insert", "or_insert_with", "or_default"),
    )
)
COLLECTION_METHODS = frozenset(
    (
        *("as_ref", "as_mut", "as_deref", "as_deref_mut", "as_slice", "as_mut_slice", "to_vec", "cloned", "copied"),
        *("ok", "ok_or", "ok_or_else", "map_err", "context", "with_context", "or", "or_else", "take", "upgrade"),
        *("iter", "iter_mut", "into_iter", "values", "values_mut", "into_values", "drain", "rev", "skip", "filter"),
        *("peekable", "peek", "next", "find", "nth", "first", "last", "last_mut", "get", "get_mut", "entry", "remove"),
        *("pop", "pop_front", "pop_back", "front", "back", "lock", "read", "write"),
    )
)
ELEMENT_CALLBACKS = frozenset(
    (
        *("map", "map_or", "and_then", "is_some_and", "filter", "filter_map", "flat_map", "for_each", "try_for_each"),
        *("find", "find_map", "position", "any", "all", "retain", "take_while", "skip_while", "sort_by", "sort_by_key"),
        *("min_by_key", "max_by_key", "fold"),
    )
)
"""The methods that take a closure whose last parameter is an element."""
