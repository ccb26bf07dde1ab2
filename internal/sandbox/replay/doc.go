// Package replay holds the sandbox to recordings of real GCP traffic.
package replay
