val rounded : int -> int (* @block variable ::rounded *)
