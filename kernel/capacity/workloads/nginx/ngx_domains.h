/*
 * nginx in three domains. The event loop stays ambient, with descriptors that it can wait on and
 * cannot read, write or accept from.
 *
 * Connection accepts. Handshake has the server's key, and each socket until its handshake ends. It
 * then gives the socket and the AES-GCM keys to an instance of Session, one for each connection.
 *
 * Every listener must use TLS 1.2 with AES-GCM and the one key. There is no reload.
 */
#ifndef NGX_DOMAINS_H
#define NGX_DOMAINS_H

#include <capacity.h>

enum { NGX_CONNECTION = 1, NGX_HANDSHAKE, NGX_SESSION };

/* Evaluates a call in the domain that has the connection. */
#define NGX_IN_DOMAIN(c, call) ({			\
	__typeof__(call) result_;			\
							\
	if ((c)->session)				\
		capac_enter(NGX_SESSION, (c)->session);	\
	else						\
		capac_enter(NGX_HANDSHAKE, 0);		\
	result_ = (call);				\
	capac_exit();					\
	result_;					\
})

ngx_int_t ngx_domains_init(ngx_conf_t *cf, ngx_str_t *key);
BIO *ngx_domains_open_key(const char *name);
ngx_int_t ngx_domains_take_listeners(ngx_cycle_t *cycle);
void ngx_domains_close_listener(ngx_listening_t *ls);

/* Returns the ambient descriptor, and gives Handshake's in @private_fd. */
int ngx_domains_accept(ngx_listening_t *ls, struct sockaddr *peer, socklen_t *length,
		       int *private_fd);

/* As SSL_do_handshake(). */
int ngx_domains_handshake(ngx_connection_t *c);

void ngx_domains_free_ssl(ngx_connection_t *c);
void ngx_domains_free_context(SSL_CTX *context);
void ngx_domains_close(ngx_connection_t *c);

#endif
