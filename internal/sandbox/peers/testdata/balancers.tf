# A classic load balancer with Cloud Armor and three sorts of backend, and an internal one for each scope.

resource "google_compute_security_policy" "waf" {
  name        = "waf"
  description = var.later ? "second" : "first"
  labels      = { day = var.later ? "two" : "one" }
  dynamic "rule" {
    for_each = var.later ? { 20 = "192.0.2.0/25", 2147483647 = "*" } : { 10 = "192.0.2.0/24", 2147483647 = "*" }
    content {
      priority = rule.key
      action   = var.later ? "deny(403)" : "allow"
      match {
        versioned_expr = "SRC_IPS_V1"
        config { src_ip_ranges = [rule.value] }
      }
    }
  }
}

resource "google_compute_security_policy" "edge" {
  name = "edge"
  type = "CLOUD_ARMOR_EDGE"
}

resource "google_compute_region_network_endpoint_group" "app" {
  name   = "app"
  region = "us-central1"
  cloud_run { service = "app" }
}

resource "google_compute_backend_service" "app" {
  name                             = "app"
  security_policy                  = google_compute_security_policy.waf.id
  external_managed_migration_state = var.later ? "PREPARE" : null
  backend { group = google_compute_region_network_endpoint_group.app.id }
}

resource "google_compute_global_network_endpoint_group" "far" {
  name                  = "far"
  network_endpoint_type = "INTERNET_FQDN_PORT"
}

resource "google_compute_global_network_endpoint" "far" {
  global_network_endpoint_group = google_compute_global_network_endpoint_group.far.name
  fqdn                          = "far.example"
  port                          = var.later ? 8443 : 443
}

resource "google_compute_backend_service" "far" {
  name       = "far"
  protocol   = "HTTPS"
  enable_cdn = true
  cdn_policy {
    cache_mode = "CACHE_ALL_STATIC"
    cache_key_policy { include_host = true }
  }
  log_config { enable = var.later }
  backend { group = google_compute_global_network_endpoint_group.far.id }
}

resource "google_compute_backend_bucket" "files" {
  name                 = "files"
  bucket_name          = "demo-project"
  enable_cdn           = var.later
  edge_security_policy = google_compute_security_policy.edge.id
}

resource "google_compute_url_map" "site" {
  name            = "site"
  default_service = google_compute_backend_service.app.id
  host_rule {
    hosts        = ["*"]
    path_matcher = "all"
  }
  path_matcher {
    name            = "all"
    default_service = google_compute_backend_service.far.id
    path_rule {
      paths   = ["/files/*"]
      service = google_compute_backend_bucket.files.id
    }
  }
  test {
    host    = "site.example"
    path    = "/"
    service = google_compute_backend_service.far.id
  }
}

resource "google_compute_managed_ssl_certificate" "site" {
  name = "site"
  managed { domains = ["site.example"] }
}

resource "google_compute_ssl_policy" "site" {
  name            = "site"
  profile         = var.later ? "MODERN" : "CUSTOM"
  custom_features = var.later ? null : ["TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"]
}

resource "google_compute_target_https_proxy" "site" {
  name             = "site"
  url_map          = google_compute_url_map.site.id
  ssl_certificates = [google_compute_managed_ssl_certificate.site.id]
  ssl_policy       = google_compute_ssl_policy.site.id
  quic_override    = var.later ? "ENABLE" : "NONE"
}

resource "google_compute_global_address" "site" {
  name       = "site"
  ip_version = "IPV6"
}

resource "google_compute_global_forwarding_rule" "site" {
  name       = "site"
  target     = google_compute_target_https_proxy.site.id
  ip_address = google_compute_global_address.site.id
  port_range = "443"

  external_managed_backend_bucket_migration_state = var.later ? "PREPARE" : null
}

resource "google_compute_subnetwork" "proxies" {
  for_each      = { REGIONAL = "10.1.0.0/24", GLOBAL = "10.2.0.0/24" }
  name          = lower(each.key)
  network       = "default"
  ip_cidr_range = each.value
  purpose       = "${each.key}_MANAGED_PROXY"
  role          = "ACTIVE"
}

resource "google_compute_network_endpoint_group" "pods" {
  name         = "pods"
  network      = "default"
  default_port = 8080
}

resource "google_compute_region_health_check" "pods" {
  name               = "pods"
  check_interval_sec = var.later ? 10 : 5
  http_health_check { port_specification = "USE_SERVING_PORT" }
}

resource "google_compute_region_security_policy" "pods" {
  name = "pods"
  type = "CLOUD_ARMOR"
}

resource "google_compute_region_security_policy_rule" "pods" {
  security_policy = google_compute_region_security_policy.pods.name
  region          = "us-central1"
  priority        = 10
  action          = var.later ? "deny(404)" : "deny(403)"
  match {
    expr { expression = "request.path == '/admin'" }
  }
}

resource "google_compute_region_backend_service" "pods" {
  name                  = "pods"
  load_balancing_scheme = "INTERNAL_MANAGED"
  health_checks         = [google_compute_region_health_check.pods.id]
  backend {
    group                 = google_compute_network_endpoint_group.pods.id
    balancing_mode        = "RATE"
    max_rate_per_endpoint = var.later ? 20 : 10
    capacity_scaler       = 1
  }
}

resource "google_compute_region_url_map" "pods" {
  name            = "pods"
  default_service = google_compute_region_backend_service.pods.id
}

resource "google_compute_region_target_http_proxy" "pods" {
  name    = "pods"
  url_map = google_compute_region_url_map.pods.id
}

resource "google_compute_forwarding_rule" "pods" {
  name                  = "pods"
  load_balancing_scheme = "INTERNAL_MANAGED"
  target                = google_compute_region_target_http_proxy.pods.id
  port_range            = "80"
  depends_on            = [google_compute_subnetwork.proxies]
}

resource "google_compute_backend_service" "everywhere" {
  name                  = "everywhere"
  protocol              = "TCP"
  load_balancing_scheme = "INTERNAL_MANAGED"
}

resource "google_compute_target_tcp_proxy" "everywhere" {
  name            = "everywhere"
  backend_service = google_compute_backend_service.everywhere.id
  proxy_header    = var.later ? "PROXY_V1" : "NONE"
}

resource "google_compute_global_forwarding_rule" "everywhere" {
  name                  = "everywhere"
  load_balancing_scheme = "INTERNAL_MANAGED"
  target                = google_compute_target_tcp_proxy.everywhere.id
  subnetwork            = "projects/demo-project/regions/us-central1/subnetworks/default"
  port_range            = "5432"
  depends_on            = [google_compute_subnetwork.proxies]
}
