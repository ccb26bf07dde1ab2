package compute

func targetInstanceKind() *kind {
	return &kind{
		name: "targetInstance", quota: "TARGET_INSTANCES",
		refs: []ref{
			{field: "instance", to: "instances", local: true, weak: true},
			{field: "network", to: "networks"},
			{field: "securityPolicy", to: "securityPolicies"},
		},
		required:   []string{"instance"},
		defaults:   object{"description": "", "natPolicy": "NO_NAT"},
		outputOnly: []string{"securityPolicy"},
		actions:    map[string]action{"setSecurityPolicy": setsPolicy("securityPolicy", "CLOUD_ARMOR_NETWORK")},
	}
}
