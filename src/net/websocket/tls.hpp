#pragma once

#include <boost/asio/ssl/context.hpp>
#include <filesystem>

#include "net/transport/locked_file.hpp"

// Both functions throw Error, naming the file that is not usable.
namespace fixstep::detail::net {

namespace ssl = boost::asio::ssl;

inline ssl::context new_tls_context() {
  ssl::context context{ssl::context::tls};
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  return context;
}

/// Calls `load` with the file's name in UTF-8, as OpenSSL wants it, and an error code to fill in.
template <class Load>
void load_pem(const std::filesystem::path& file, const std::string& as_what, Load load) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) throw file_error(file, "there is no such file");
  const std::u8string name = file.u8string();
  boost::system::error_code error;
  load(std::string{name.begin(), name.end()}, error);
  if (error) throw file_error(file, "is not " + as_what + " in PEM form: " + error.message());
}

inline ssl::context server_tls(const std::filesystem::path& certificate, const std::filesystem::path& private_key) {
  ssl::context context = new_tls_context();
  SSL_CTX_set_options(context.native_handle(), SSL_OP_NO_RENEGOTIATION);
  // Without this, OpenSSL would ask for a password at the terminal.
  context.set_password_callback([](size_t, ssl::context::password_purpose) { return std::string{}; });
  load_pem(certificate, "a certificate",
           [&](const std::string& name, auto& error) { context.use_certificate_chain_file(name, error); });
  load_pem(private_key, "the certificate's private key, with no password,",
           [&](const std::string& name, auto& error) { context.use_private_key_file(name, ssl::context::pem, error); });
  if (SSL_CTX_check_private_key(context.native_handle()) != 1)
    throw file_error(private_key, "is not the certificate's private key");
  return context;
}

inline ssl::context client_tls(const std::filesystem::path& trusted) {
  ssl::context context = new_tls_context();
  context.set_verify_mode(ssl::verify_peer);
  if (trusted.empty()) {
    context.set_default_verify_paths();
  } else {
    load_pem(trusted, "a list of certificates",
             [&](const std::string& name, auto& error) { context.load_verify_file(name, error); });
  }
  return context;
}

}  // namespace fixstep::detail::net
