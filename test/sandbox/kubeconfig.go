package sandbox

import (
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// WriteKubeconfig writes a kubeconfig with one context, named "sandbox".
func WriteKubeconfig(path string, config *rest.Config) error {
	return WriteContexts(path, "sandbox", map[string]*rest.Config{"sandbox": config})
}

// WriteContexts writes a kubeconfig with a context for each name.
func WriteContexts(path, current string, contexts map[string]*rest.Config) error {
	file := clientcmdapi.NewConfig()
	file.CurrentContext = current
	for name, config := range contexts {
		file.Clusters[name] = &clientcmdapi.Cluster{Server: config.Host, CertificateAuthorityData: config.CAData}
		file.AuthInfos[name] = &clientcmdapi.AuthInfo{
			ClientCertificateData: config.CertData,
			ClientKeyData:         config.KeyData,
			Token:                 config.BearerToken,
		}
		file.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	return clientcmd.WriteToFile(*file, path)
}
