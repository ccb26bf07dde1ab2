# Kinds that the sandbox serves by their shape, most of them by that alone.

locals {
  labels = var.later ? { stage = "two" } : { stage = "one", team = "a" }
}

resource "google_pubsub_topic" "events" {
  name                       = "events"
  labels                     = local.labels
  message_retention_duration = var.later ? "1200s" : null
}

resource "google_pubsub_subscription" "worker" {
  name                 = "worker"
  topic                = google_pubsub_topic.events.id
  ack_deadline_seconds = var.later ? 30 : 20
}

resource "google_redis_instance" "cache" {
  name           = "cache"
  memory_size_gb = var.later ? 2 : 1
  labels         = local.labels
}

resource "google_artifact_registry_repository" "images" {
  repository_id = "images"
  format        = "DOCKER"
  description   = var.later ? null : "Images"
}

resource "google_secret_manager_secret" "token" {
  secret_id = "token"
  labels    = local.labels
  replication {
    auto {}
  }
}

resource "google_cloud_tasks_queue" "jobs" {
  name     = "jobs"
  location = "us-central1"
  retry_config {
    max_attempts = var.later ? 5 : 3
  }
}

resource "google_workflows_workflow" "flow" {
  name                = "flow"
  region              = "us-central1"
  source_contents     = "- done:\n    return: ${var.later}\n"
  deletion_protection = false
}

resource "google_filestore_instance" "files" {
  name     = "files"
  location = "us-central1-a"
  tier     = "BASIC_HDD"
  file_shares {
    name        = "share"
    capacity_gb = var.later ? 2048 : 1024
  }
  networks {
    network = "default"
    modes   = ["MODE_IPV4"]
  }
}

resource "google_eventarc_trigger" "on_event" {
  name     = "on-event"
  location = "us-central1"
  labels   = local.labels
  matching_criteria {
    attribute = "type"
    value     = "google.cloud.pubsub.topic.v1.messagePublished"
  }
  destination {
    workflow = google_workflows_workflow.flow.id
  }
}

resource "google_monitoring_notification_channel" "mail" {
  display_name = var.later ? "On call" : "Team"
  type         = "email"
  labels       = { email_address = "team@example.com" }
}

resource "google_logging_metric" "errors" {
  name   = "app/errors"
  filter = var.later ? "severity>=WARNING" : "severity>=ERROR"
}

resource "google_cloud_run_v2_service" "web" {
  name                = "web"
  location            = "us-central1"
  deletion_protection = false
  template {
    containers {
      image = var.later ? "example.com/web:2" : "example.com/web:1"
    }
  }
}

resource "google_tags_tag_key" "stage" {
  parent      = "projects/demo-project"
  short_name  = "stage"
  description = var.later ? "The stage" : "Stage"
}

resource "google_dns_response_policy" "blocked" {
  response_policy_name = "blocked"
  description          = var.later ? "Blocked names" : "Blocked"
}

resource "google_dns_response_policy_rule" "ads" {
  response_policy = google_dns_response_policy.blocked.response_policy_name
  rule_name       = "ads"
  dns_name        = "ads.example.com."
  local_data {
    local_datas {
      name    = "ads.example.com."
      type    = "A"
      ttl     = var.later ? 60 : 300
      rrdatas = ["192.0.2.1"]
    }
  }
}

resource "google_compute_network_firewall_policy" "policy" {
  name        = "policy"
  description = var.later ? "Second" : "First"
}

resource "google_compute_vpn_gateway" "classic" {
  name    = "classic"
  network = "default"
}
