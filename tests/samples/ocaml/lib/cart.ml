open Money

type line = { price : int } (* @block type ::line *)

(** The sum of its lines. *)
let rec total lines = (* @block function ::total *)
  match lines with
  | [] -> zero (* @edge uses lib/money.ml::zero *)
  | (first : line) :: rest -> Money.rounded first.price + total rest (* @edge calls lib/money.ml::rounded *)

module Tax = struct (* @block class ::Tax *)
  let add cents = cents (* @block function ::Tax.add *)
end

let owed total = (* @never ::total *)
  let zero = 1 in
  Tax.add (total + zero) (* @edge calls ::Tax.add @never lib/money.ml::zero *)

let%test "starts empty" = total [] = 0 (* @block function ::starts-empty @edge calls ::total *)
