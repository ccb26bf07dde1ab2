// Package replay records real GCP traffic, and holds the sandbox to such recordings.
package replay
