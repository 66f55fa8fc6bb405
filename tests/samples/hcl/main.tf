# Where carts are kept.
resource "cloud_bucket" "carts" { # @block variable ::cloud_bucket.carts
  region = var.region # @edge uses variables.tf::var.region
  name   = "${local.prefix}-carts" # @edge uses ::local.prefix
  zone   = data.cloud_zone.main.id # @edge uses ::data.cloud_zone.main
}

data "cloud_zone" "main" {}

locals {
  prefix = "shop" # @block variable ::local.prefix
}

module "till" { # @block variable ::module.till
  source = "./till"
  bucket = cloud_bucket.carts.id # @edge uses ::cloud_bucket.carts
}

output "address" { # @block variable ::output.address
  value = module.till.url # @edge uses ::module.till @edge uses till/main.tf::output.url
}
