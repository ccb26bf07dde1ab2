# IPv6, Private Service Connect, VPN and DNS.

resource "google_compute_network" "net" {
  name                     = "net"
  auto_create_subnetworks  = false
  enable_ula_internal_ipv6 = var.later
  mtu                      = var.later ? 1500 : 1460
  routing_mode             = var.later ? "GLOBAL" : "REGIONAL"
}

resource "google_compute_subnetwork" "inner" {
  name                     = "inner"
  network                  = google_compute_network.net.id
  ip_cidr_range            = var.later ? "10.0.0.0/23" : "10.0.0.0/24"
  stack_type               = var.later ? "IPV4_IPV6" : "IPV4_ONLY"
  ipv6_access_type         = var.later ? "INTERNAL" : null
  private_ip_google_access = var.later
  dynamic "secondary_ip_range" {
    for_each = var.later ? [1, 2] : [1]
    content {
      range_name    = "range-${secondary_ip_range.value}"
      ip_cidr_range = "10.${secondary_ip_range.value}.0.0/24"
    }
  }
  log_config { flow_sampling = var.later ? 1 : 0.5 }
}

resource "google_compute_subnetwork" "outer" {
  name             = "outer"
  network          = google_compute_network.net.id
  stack_type       = "IPV6_ONLY"
  ipv6_access_type = "EXTERNAL"
}

resource "google_compute_address" "door" {
  name               = "door"
  ip_version         = "IPV6"
  ipv6_endpoint_type = "VM"
  subnetwork         = google_compute_subnetwork.outer.id
}

resource "google_compute_instance" "door" {
  name         = "door"
  machine_type = "e2-small"
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface {
    subnetwork = google_compute_subnetwork.outer.id
    stack_type = "IPV6_ONLY"
    ipv6_access_config {
      network_tier                = "PREMIUM"
      external_ipv6               = google_compute_address.door.address
      external_ipv6_prefix_length = 96
    }
  }
}

resource "google_compute_global_address" "apis" {
  name         = "apis"
  address_type = "INTERNAL"
  purpose      = "PRIVATE_SERVICE_CONNECT"
  network      = google_compute_network.net.id
  address      = "10.99.0.1"
}

resource "google_compute_global_forwarding_rule" "apis" {
  name                  = "apis"
  target                = "vpc-sc"
  network               = google_compute_network.net.id
  ip_address            = google_compute_global_address.apis.id
  load_balancing_scheme = ""
}

resource "google_compute_project_metadata_item" "day" {
  key   = "day"
  value = var.later ? "two" : "one"
}

resource "google_compute_router" "office" {
  name    = "office"
  network = google_compute_network.net.id
  bgp { asn = 64600 }
}

resource "google_compute_ha_vpn_gateway" "office" {
  name    = "office"
  network = google_compute_network.net.id
}

resource "google_compute_external_vpn_gateway" "office" {
  name            = "office"
  redundancy_type = "SINGLE_IP_INTERNALLY_REDUNDANT"
  interface {
    id         = 0
    ip_address = "192.0.2.1"
  }
}

resource "google_compute_vpn_tunnel" "office" {
  name                            = "office"
  router                          = google_compute_router.office.id
  vpn_gateway                     = google_compute_ha_vpn_gateway.office.id
  vpn_gateway_interface           = 0
  peer_external_gateway           = google_compute_external_vpn_gateway.office.id
  peer_external_gateway_interface = 0
  shared_secret                   = "example"
}

resource "google_compute_router_interface" "office" {
  name       = "office"
  router     = google_compute_router.office.name
  ip_range   = "169.254.9.1/30"
  vpn_tunnel = google_compute_vpn_tunnel.office.name
}

resource "google_compute_router_peer" "office" {
  name                      = "office"
  router                    = google_compute_router.office.name
  interface                 = google_compute_router_interface.office.name
  peer_ip_address           = "169.254.9.2"
  peer_asn                  = 64601
  advertised_route_priority = var.later ? 200 : 100
}

resource "google_dns_managed_zone" "inside" {
  name       = "inside"
  dns_name   = "inside.example."
  visibility = "private"
  private_visibility_config {
    networks { network_url = google_compute_network.net.id }
  }
  forwarding_config {
    target_name_servers { ipv4_address = var.later ? "10.0.0.54" : "10.0.0.53" }
  }
}

resource "google_dns_policy" "inside" {
  name           = "inside"
  enable_logging = var.later
  networks { network_url = google_compute_network.net.id }
}

resource "google_dns_managed_zone" "signed" {
  name     = "signed"
  dns_name = "signed.example."
  dnssec_config { state = var.later ? "off" : "on" }
}

resource "google_dns_record_set" "app" {
  managed_zone = google_dns_managed_zone.signed.name
  name         = "app.signed.example."
  type         = "A"
  routing_policy {
    wrr {
      weight  = var.later ? 2 : 1
      rrdatas = ["192.0.2.7"]
    }
  }
}
