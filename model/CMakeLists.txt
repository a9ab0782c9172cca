jitlens_layer(jitlens_model fmt::fmt)
