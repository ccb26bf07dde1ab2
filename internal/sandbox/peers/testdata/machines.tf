# VMs, disks and managed groups.

resource "google_compute_resource_policy" "backup" {
  name = "backup"
  snapshot_schedule_policy {
    schedule {
      daily_schedule {
        days_in_cycle = 1
        start_time    = var.later ? "08:00" : "04:00"
      }
    }
    retention_policy { max_retention_days = 7 }
  }
}

resource "google_compute_resource_policy" "office" {
  name = "office"
  instance_schedule_policy {
    time_zone = "UTC"
    vm_stop_schedule { schedule = "0 18 * * *" }
  }
}

resource "google_compute_region_disk" "ledger" {
  name          = "ledger"
  type          = "pd-balanced"
  size          = var.later ? 30 : 20
  replica_zones = ["us-central1-a", "us-central1-b"]
  labels        = { day = var.later ? "two" : "one" }
}

resource "google_compute_region_disk_resource_policy_attachment" "ledger" {
  name = google_compute_resource_policy.backup.name
  disk = google_compute_region_disk.ledger.name
}

resource "google_compute_disk" "fast" {
  name             = "fast"
  type             = "hyperdisk-balanced"
  size             = 50
  provisioned_iops = var.later ? 5000 : 4000
}

resource "google_compute_instance" "worker" {
  name                      = "worker"
  machine_type              = var.later ? "n1-standard-2" : "n1-standard-1"
  description               = var.later ? "second" : "first"
  can_ip_forward            = var.later
  enable_display            = var.later
  allow_stopping_for_update = true
  resource_policies         = var.later ? [google_compute_resource_policy.office.id] : []
  boot_disk {
    initialize_params { image = "cos-cloud/cos-stable-117-18613-164-38" }
  }
  attached_disk { source = google_compute_region_disk.ledger.id }
  guest_accelerator {
    type  = "nvidia-tesla-t4"
    count = 1
  }
  scheduling {
    provisioning_model          = "SPOT"
    preemptible                 = true
    automatic_restart           = false
    instance_termination_action = "STOP"
  }
  advanced_machine_features { enable_nested_virtualization = var.later }
  network_interface {
    network = "default"
    alias_ip_range { ip_cidr_range = var.later ? "10.128.1.0/28" : "/28" }
    access_config {}
  }
}

resource "google_compute_instance_template" "pool" {
  for_each     = toset(["e2-small", "e2-medium"])
  name         = each.key
  machine_type = each.key
  disk { source_image = "debian-cloud/debian-12" }
  network_interface { network = "default" }
  scheduling { automatic_restart = true }
}

resource "google_compute_target_pool" "pool" { name = "pool" }

resource "google_compute_region_instance_group_manager" "pool" {
  name                      = "pool"
  base_instance_name        = "pool"
  target_size               = var.later ? 4 : 3
  target_pools              = [google_compute_target_pool.pool.id]
  wait_for_instances        = true
  wait_for_instances_status = "UPDATED"
  version {
    name              = "main"
    instance_template = google_compute_instance_template.pool[var.later ? "e2-medium" : "e2-small"].id
  }
  version {
    name              = "canary"
    instance_template = google_compute_instance_template.pool[var.later ? "e2-small" : "e2-medium"].id
    target_size { fixed = 1 }
  }
  update_policy {
    type            = "PROACTIVE"
    minimal_action  = "REPLACE"
    max_surge_fixed = 3
  }
  named_port {
    name = "http"
    port = var.later ? 8080 : 80
  }
  all_instances_config {
    labels = { day = var.later ? "two" : "one" }
  }
}

resource "google_compute_instance_group_manager" "store" {
  name                = "store"
  base_instance_name  = "store"
  target_stopped_size = 1
  version { instance_template = google_compute_instance_template.pool["e2-small"].id }
  stateful_disk {
    device_name = "persistent-disk-0"
    delete_rule = "ON_PERMANENT_INSTANCE_DELETION"
  }
}

resource "google_compute_per_instance_config" "primary" {
  instance_group_manager = google_compute_instance_group_manager.store.name
  name                   = "primary"
  preserved_state {
    metadata = { day = var.later ? "two" : "one" }
  }
}
