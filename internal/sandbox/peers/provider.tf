terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

variable "poll_interval" {
  type    = string
  default = null
}

# The project, token and endpoints come from the environment.
provider "google" {
  region        = "us-central1"
  zone          = "us-central1-a"
  poll_interval = var.poll_interval
}
