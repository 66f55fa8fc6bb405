variable "region" {}

output "url" {
  value = var.region # @edge uses ::var.region @never variables.tf::var.region
}
