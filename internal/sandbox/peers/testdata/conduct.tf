# Services whose conduct the sandbox plays.

resource "google_project_service" "run" {
  service            = "run.googleapis.com"
  disable_on_destroy = true
}

resource "google_service_account" "app" {
  account_id  = "application"
  description = var.later ? "Second" : "First"
}

resource "google_project_iam_custom_role" "reader" {
  role_id     = "reader"
  title       = "Reader"
  permissions = var.later ? ["storage.objects.list", "storage.objects.get"] : ["storage.objects.get"]
}

resource "google_project_iam_member" "reader" {
  project = "demo-project"
  role    = google_project_iam_custom_role.reader.name
  member  = google_service_account.app.member
  condition {
    title      = "until"
    expression = "request.time < timestamp('2100-01-01T00:00:00Z')"
  }
}

resource "google_storage_bucket" "files" {
  name     = "demo-files"
  location = "us-central1"
  labels   = var.later ? { stage = "two" } : { team = "a" }
  versioning {
    enabled = var.later
  }
}

resource "google_storage_bucket_iam_member" "viewer" {
  bucket = google_storage_bucket.files.name
  role   = "roles/storage.objectViewer"
  member = google_service_account.app.member
}

resource "google_secret_manager_secret" "token" {
  secret_id = "token"
  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_version" "token" {
  secret      = google_secret_manager_secret.token.id
  secret_data = "made up"
}

resource "google_secret_manager_secret_iam_member" "app" {
  secret_id = google_secret_manager_secret.token.id
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.app.member
}

resource "google_cloud_run_v2_service" "app" {
  name                = "app"
  location            = "us-central1"
  deletion_protection = false
  depends_on          = [google_secret_manager_secret_iam_member.app]
  template {
    service_account = google_service_account.app.email
    containers {
      image = var.later ? "example.com/app:2" : "example.com/app:1"
      env {
        name = "TOKEN"
        value_source {
          secret_key_ref {
            secret  = google_secret_manager_secret.token.secret_id
            version = google_secret_manager_secret_version.token.version
          }
        }
      }
    }
  }
}

resource "google_compute_network" "private" {
  name = "private"
}

resource "google_compute_global_address" "producers" {
  name          = "producers"
  address_type  = "INTERNAL"
  purpose       = "VPC_PEERING"
  prefix_length = 20
  network       = google_compute_network.private.id
}

resource "google_service_networking_connection" "producers" {
  network                 = google_compute_network.private.id
  service                 = "servicenetworking.googleapis.com"
  reserved_peering_ranges = [google_compute_global_address.producers.name]
}

resource "google_sql_database_instance" "db" {
  name                = "db"
  database_version    = "MYSQL_8_0"
  deletion_protection = false
  depends_on          = [google_service_networking_connection.producers]
  settings {
    tier = var.later ? "db-g1-small" : "db-f1-micro"
    ip_configuration {
      ipv4_enabled    = false
      private_network = google_compute_network.private.id
    }
  }
}

resource "google_sql_database" "app" {
  name     = "app"
  instance = google_sql_database_instance.db.name
}

resource "google_sql_user" "app" {
  name     = "app"
  host     = "%"
  instance = google_sql_database_instance.db.name
  password = var.later ? "second" : "first"
}

resource "google_container_cluster" "main" {
  name                     = "main"
  location                 = "us-central1-a"
  network                  = google_compute_network.private.id
  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false
  resource_labels          = { stage = var.later ? "two" : "one" }
}

resource "google_container_node_pool" "workers" {
  name    = "workers"
  cluster = google_container_cluster.main.id
  autoscaling {
    min_node_count = 0
    max_node_count = var.later ? 3 : 2
  }
}

resource "google_logging_project_sink" "errors" {
  name        = "errors"
  destination = "storage.googleapis.com/${google_storage_bucket.files.name}"
  filter      = var.later ? "severity>=WARNING" : "severity>=ERROR"
}

resource "google_monitoring_uptime_check_config" "app" {
  display_name = "App"
  timeout      = var.later ? "20s" : "10s"
  http_check {
    path = "health"
  }
  monitored_resource {
    type   = "uptime_url"
    labels = { project_id = "demo-project", host = "example.com" }
  }
}
