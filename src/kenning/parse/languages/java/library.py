"""What is known of the standard library: the types that hold values of their last type argument, and their methods."""

COLLECTIONS = frozenset(
    (
        *("Iterable", "Iterator", "ListIterator", "Enumeration", "Stream", "Optional", "Collection"),
        *("List", "ArrayList", "LinkedList", "CopyOnWriteArrayList", "AbstractList", "Vector", "Stack"),
        *("Set", "HashSet", "LinkedHashSet", "TreeSet", "SortedSet", "NavigableSet", "EnumSet"),
        *("Queue", "Deque", "ArrayDeque", "PriorityQueue", "BlockingQueue"),
        *("Map", "HashMap", "LinkedHashMap", "TreeMap", "SortedMap", "EnumMap", "ConcurrentMap", "ConcurrentHashMap"),
        *("Supplier", "Callable", "Function", "BiFunction", "Future", "CompletableFuture"),
        *("ThreadLocal", "AtomicReference", "WeakReference", "SoftReference"),
    )
)
IN_EVERY_FILE = frozenset(("Iterable", "ThreadLocal"))

ELEMENT_METHODS = frozenset(
    (
        *("get", "getFirst", "getLast", "getOrDefault", "computeIfAbsent", "remove", "removeFirst", "removeLast"),
        *("next", "previous", "nextElement", "peek", "peekFirst", "peekLast", "poll", "pollFirst", "pollLast", "pop"),
        *("take", "first", "last", "orElse", "orElseGet", "orElseThrow", "apply", "call", "join"),
    )
)
COLLECTION_METHODS = frozenset(
    (
        *("iterator", "listIterator", "descendingIterator", "values", "subList", "reversed", "stream", "toList"),
        *("parallelStream", "filter", "sorted", "distinct", "limit", "skip", "findFirst", "findAny", "min", "max"),
    )
)
ELEMENT_CALLBACKS = frozenset(
    (
        *("forEach", "forEachRemaining", "removeIf", "sort", "sorted", "filter", "map", "flatMap", "mapToInt"),
        *("mapToLong", "mapToDouble", "anyMatch", "allMatch", "noneMatch", "ifPresent", "thenAccept", "thenApply"),
    )
)
"""The methods that take a lambda whose last parameter is an element."""
