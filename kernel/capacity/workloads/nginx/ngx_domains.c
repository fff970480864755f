#include <ngx_config.h>
#include <ngx_core.h>
#include <ngx_event.h>

#define STREAM_RIGHTS (CAPAC_READ | CAPAC_WRITE)

/* From the patch to OpenSSL. */
int SSL_delegate_keys(SSL *s, int domain, unsigned int instance);

ngx_int_t ngx_domains_init(ngx_conf_t *cf, ngx_str_t *key)
{
	struct capac_path path = { .owners = CAPAC_OWNER(NGX_HANDSHAKE) };
	/* A server outlives 2^18 descriptors. */
	struct capac_config config = { &path, 1, .flags = CAPAC_REUSE_NUMBERS };
	unsigned char byte;

	/* Made on first use, the generators' state would be private to whichever domain that was. */
	if (RAND_bytes(&byte, 1) != 1 || RAND_priv_bytes(&byte, 1) != 1 ||
	    ngx_conf_full_name(cf->cycle, key, 1) != NGX_OK)
		return NGX_ERROR;
	path.name = (const char *)key->data;
	if (capac_init(&config) == 0)
		return NGX_OK;
	ngx_conf_log_error(NGX_LOG_EMERG, cf, ngx_errno, "capac_init() with the key \"%V\" failed", key);
	return NGX_ERROR;
}

/* A stream's buffer would be ambient. */
BIO *ngx_domains_open_key(const char *name)
{
	int fd = open(name, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? NULL : BIO_new_fd(fd, BIO_CLOSE);
}

ngx_int_t ngx_domains_take_listeners(ngx_cycle_t *cycle)
{
	ngx_listening_t *ls = cycle->listening.elts;

	for (ngx_uint_t left = cycle->listening.nelts; left; left--, ls++) {
		ls->private_fd = capac_delegate_fd(ls->fd, NGX_CONNECTION, 0, CAPAC_SOCKET);
		ls->fd = capac_limit_fd(ls->fd, 0);
		if (ls->private_fd < 0 || ls->fd < 0) {
			ngx_log_error(NGX_LOG_EMERG, cycle->log, ngx_errno,
				      "%V could not be given to its domain", &ls->addr_text);
			return NGX_ERROR;
		}
	}
	return NGX_OK;
}

void ngx_domains_close_listener(ngx_listening_t *ls)
{
	capac_enter(NGX_CONNECTION, 0);
	close(ls->private_fd);
	capac_exit();
}

int ngx_domains_accept(ngx_listening_t *ls, struct sockaddr *peer, socklen_t *length,
		       int *private_fd)
{
	int accepted, ambient = -1;

	*private_fd = -1;
	capac_enter(NGX_CONNECTION, 0);
	accepted = accept4(ls->private_fd, peer, length, SOCK_NONBLOCK);
	if (accepted >= 0) {
		ambient = capac_delegate_fd(accepted, CAPAC_AMBIENT, 0, CAPAC_SOCKET);
		if (ambient >= 0)
			*private_fd = capac_delegate_fd(accepted, NGX_HANDSHAKE, 0,
							STREAM_RIGHTS | CAPAC_DELEGATE);
		close(accepted);
	}
	capac_exit();
	if (ambient >= 0 && *private_fd < 0)
		close(ambient);
	return *private_fd < 0 ? -1 : ambient;
}

static int can_delegate_keys(SSL *ssl)
{
	int cipher = SSL_CIPHER_get_cipher_nid(SSL_get_current_cipher(ssl));

	return SSL_version(ssl) == TLS1_2_VERSION &&
	       (cipher == NID_aes_128_gcm || cipher == NID_aes_256_gcm);
}

static int shake_hands(ngx_connection_t *c)
{
	SSL *ssl = c->ssl->connection;
	unsigned int instance = c->number % CAPAC_MAX_INSTANCE + 1;
	int result = SSL_do_handshake(ssl), fd;

	if (result != 1)
		return result;
	if (!can_delegate_keys(ssl)) {
		ngx_log_error(NGX_LOG_ERR, c->log, 0, "%s is not AES-GCM in TLS 1.2", SSL_get_cipher(ssl));
		return -1;
	}
	fd = capac_delegate_fd(c->private_fd, NGX_SESSION, instance, STREAM_RIGHTS);
	if (fd < 0)
		return -1;
	if (!SSL_delegate_keys(ssl, NGX_SESSION, instance))
		ngx_abort();
	close(c->private_fd);
	BIO_set_fd(SSL_get_rbio(ssl), fd, BIO_NOCLOSE);
	c->private_fd = fd;
	c->session = instance;
	return 1;
}

int ngx_domains_handshake(ngx_connection_t *c)
{
	return NGX_IN_DOMAIN(c, shake_hands(c));
}

void ngx_domains_free_ssl(ngx_connection_t *c)
{
	/* Handshake frees all that it has made. */
	if (c->session && !NGX_IN_DOMAIN(c, SSL_delegate_keys(c->ssl->connection, NGX_HANDSHAKE, 0)))
		ngx_abort();
	capac_enter(NGX_HANDSHAKE, 0);
	SSL_free(c->ssl->connection);
	capac_exit();
}

void ngx_domains_free_context(SSL_CTX *context)
{
	capac_enter(NGX_HANDSHAKE, 0);
	SSL_CTX_free(context);
	capac_exit();
}

void ngx_domains_close(ngx_connection_t *c)
{
	if (c->private_fd)
		NGX_IN_DOMAIN(c, close(c->private_fd));
	c->private_fd = 0;
}
