resource "google_compute_network" "web" {
  name                    = "web"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "web" {
  name          = "web"
  network       = google_compute_network.web.id
  ip_cidr_range = "10.10.0.0/24"
}

resource "google_compute_firewall" "http" {
  name          = "web-http"
  network       = google_compute_network.web.id
  source_ranges = ["130.211.0.0/22", "35.191.0.0/16"]
  target_tags   = ["web"]
  allow {
    protocol = "tcp"
    ports    = ["80"]
  }
}

resource "google_compute_firewall" "ssh" {
  name          = "web-ssh"
  network       = google_compute_network.web.id
  source_ranges = ["35.235.240.0/20"]
  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}

resource "google_compute_instance" "web" {
  count        = 3
  name         = "web-${count.index}"
  machine_type = "e2-small"
  tags         = ["web"]
  boot_disk {
    initialize_params {
      image = "projects/debian-cloud/global/images/family/debian-12"
    }
  }
  network_interface {
    subnetwork = google_compute_subnetwork.web.id
    access_config {}
  }
}

resource "google_compute_instance_group" "web" {
  name      = "web"
  instances = google_compute_instance.web[*].self_link
  named_port {
    name = "http"
    port = 80
  }
}

resource "google_compute_health_check" "web" {
  name = "web"
  http_health_check {
    port = 80
  }
}

resource "google_compute_backend_service" "web" {
  name          = "web"
  health_checks = [google_compute_health_check.web.id]
  backend {
    group = google_compute_instance_group.web.id
  }
}

resource "google_compute_url_map" "web" {
  name            = "web"
  default_service = google_compute_backend_service.web.id
}

resource "google_compute_target_http_proxy" "web" {
  name    = "web"
  url_map = google_compute_url_map.web.id
}

resource "google_compute_global_address" "web" {
  name = "web"
}

resource "google_compute_global_forwarding_rule" "web" {
  name       = "web"
  target     = google_compute_target_http_proxy.web.id
  ip_address = google_compute_global_address.web.address
  port_range = "80"
}

resource "google_dns_managed_zone" "web" {
  name     = "web"
  dns_name = "example.com."
}

resource "google_dns_record_set" "www" {
  managed_zone = google_dns_managed_zone.web.name
  name         = "www.example.com."
  type         = "A"
  ttl          = 300
  rrdatas      = [google_compute_global_address.web.address]
}
