run "makes_a_bucket" { # @block function ::makes_a_bucket
  command = plan
}
