"""The Eight Count page: `streamlit run app.py`."""

import streamlit as st

from studio.ui import page, server

app = st.App(page.show, routes=server.ROUTES, lifespan=server.lifespan, on_script_error=page.apologise)
