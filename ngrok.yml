# Start with: NGROK_AUTHTOKEN=... ngrok start --config ngrok.yml settleline
# Then set SETTLELINE_PUBLIC_URL to the https address that ngrok shows. Keep your token out of this file.
version: 3
agent:
  inspect_db_size: -1 # The inspector would store borrowers' words and card forms.
endpoints:
  - name: settleline
    # url: https://your-domain.ngrok-free.app
    upstream:
      url: http://127.0.0.1:8080 # The public listener. Never add the staff one.
