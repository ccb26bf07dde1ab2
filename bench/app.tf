# The resources of examples/app.

resource "google_project_service" "apis" {
  for_each           = toset(["cloudresourcemanager", "compute", "iam", "run", "secretmanager", "servicenetworking", "sqladmin", "storage"])
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

resource "google_compute_network" "network" {
  name                    = "app"
  auto_create_subnetworks = false
  depends_on              = [google_project_service.apis]
}

resource "google_compute_subnetwork" "subnet" {
  name          = "app"
  network       = google_compute_network.network.id
  ip_cidr_range = "10.30.0.0/24"
}

resource "google_compute_global_address" "private_range" {
  name          = "private-range"
  purpose       = "VPC_PEERING"
  address_type  = "INTERNAL"
  address       = "10.31.0.0"
  prefix_length = 16
  network       = google_compute_network.network.id
}

resource "google_service_networking_connection" "private_access" {
  network                 = google_compute_network.network.id
  service                 = "servicenetworking.googleapis.com"
  reserved_peering_ranges = [google_compute_global_address.private_range.name]
}

resource "google_sql_database_instance" "postgres" {
  name                = "postgres"
  database_version    = "POSTGRES_17"
  deletion_protection = false
  settings {
    tier    = "db-f1-micro"
    edition = "ENTERPRISE"
    backup_configuration {
      enabled = true
    }
    ip_configuration {
      ipv4_enabled    = false
      private_network = google_service_networking_connection.private_access.network
    }
  }
}

resource "google_sql_database" "database" {
  name     = "app"
  instance = google_sql_database_instance.postgres.name
}

resource "google_sql_user" "user" {
  name     = "app"
  instance = google_sql_database_instance.postgres.name
  password = "for-the-emulator-only"
}

resource "google_secret_manager_secret" "password" {
  secret_id = "database-password"
  replication {
    auto {}
  }
  depends_on = [google_project_service.apis]
}

resource "google_secret_manager_secret_version" "password" {
  secret      = google_secret_manager_secret.password.id
  secret_data = google_sql_user.user.password
}

resource "google_storage_bucket" "uploads" {
  name                        = "bench-uploads"
  location                    = "us-central1"
  uniform_bucket_level_access = true
  depends_on                  = [google_project_service.apis]
}

resource "google_service_account" "account" {
  account_id   = "app-service"
  display_name = "The app's service"
  depends_on   = [google_project_service.apis]
}

resource "google_secret_manager_secret_iam_member" "reads_password" {
  secret_id = google_secret_manager_secret.password.id
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.account.member
}

resource "google_storage_bucket_iam_member" "uses_uploads" {
  bucket = google_storage_bucket.uploads.name
  role   = "roles/storage.objectUser"
  member = google_service_account.account.member
}

resource "google_cloud_run_v2_service" "service" {
  name                 = "app"
  location             = "us-central1"
  ingress              = "INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER"
  invoker_iam_disabled = true
  deletion_protection  = false
  template {
    service_account = google_service_account.account.email
    scaling {
      max_instance_count = 4
    }
    vpc_access {
      egress = "PRIVATE_RANGES_ONLY"
      network_interfaces {
        network    = google_compute_network.network.name
        subnetwork = google_compute_subnetwork.subnet.name
      }
    }
    containers {
      image = "us-docker.pkg.dev/cloudrun/container/hello"
      dynamic "env" {
        for_each = {
          DATABASE_HOST = google_sql_database_instance.postgres.private_ip_address
          DATABASE_NAME = google_sql_database.database.name
          DATABASE_USER = google_sql_user.user.name
          BUCKET        = google_storage_bucket.uploads.name
        }
        content {
          name  = env.key
          value = env.value
        }
      }
      env {
        name = "DATABASE_PASSWORD"
        value_source {
          secret_key_ref {
            secret  = google_secret_manager_secret.password.secret_id
            version = google_secret_manager_secret_version.password.version
          }
        }
      }
    }
  }
  depends_on = [google_secret_manager_secret_iam_member.reads_password, google_storage_bucket_iam_member.uses_uploads]
}

resource "google_compute_region_network_endpoint_group" "endpoints" {
  name   = "app"
  region = "us-central1"
  cloud_run {
    service = google_cloud_run_v2_service.service.name
  }
}

resource "google_compute_security_policy" "armor" {
  name = "armor"
  rule {
    priority = 1000
    action   = "deny(403)"
    match {
      expr {
        expression = "evaluatePreconfiguredWaf('sqli-v33-stable', {'sensitivity': 1})"
      }
    }
  }
  rule {
    priority = 2147483647
    action   = "allow"
    match {
      versioned_expr = "SRC_IPS_V1"
      config {
        src_ip_ranges = ["*"]
      }
    }
  }
  depends_on = [google_project_service.apis]
}

resource "google_compute_backend_service" "backend" {
  name            = "app"
  security_policy = google_compute_security_policy.armor.id
  backend {
    group = google_compute_region_network_endpoint_group.endpoints.id
  }
}

resource "google_compute_url_map" "url_map" {
  name            = "app"
  default_service = google_compute_backend_service.backend.id
}

resource "google_compute_managed_ssl_certificate" "certificate" {
  name = "app"
  managed {
    domains = ["www.app-demo.example"]
  }
  depends_on = [google_project_service.apis]
}

resource "google_compute_target_https_proxy" "proxy" {
  name             = "app"
  url_map          = google_compute_url_map.url_map.id
  ssl_certificates = [google_compute_managed_ssl_certificate.certificate.id]
}

resource "google_compute_global_address" "address" {
  name       = "app"
  depends_on = [google_project_service.apis]
}

resource "google_compute_global_forwarding_rule" "https" {
  name       = "app"
  ip_address = google_compute_global_address.address.address
  port_range = "443"
  target     = google_compute_target_https_proxy.proxy.id
}
