"""The course as a static web site: pages by Sphinx, and live lessons by JupyterLite."""
