"""The fundus photograph page and API. They import the `fundus` extra only when used."""
